#include "app/wiring/visits.hpp"

#include "app/wiring/redis.hpp"

namespace tinyhop::app {

Result<std::unique_ptr<Visits>> Visits::open(Core& core) {
  std::unique_ptr<geo::MmdbCountries> countries;
  if (const std::string& path = core.settings.visits.geoip_database; !path.empty()) {
    countries = TRY(geo::open_mmdb(path).in("visits.geoip_database"));
  }
  return std::make_unique<Visits>(core, std::move(countries));
}

Visits::Visits(Core& core, std::unique_ptr<geo::MmdbCountries> countries)
    : core_(core),
      countries_(std::move(countries)),
      buffer_(journal_, core.clock, core.log,
              {.writer = static_cast<std::int64_t>(core.random.number() >> 1),
               .write_through = core.settings.visits.flush_interval == Duration::zero(),
               .max_buffered = core.settings.visits.max_buffered,
               .countries = countries_.get(),
               .on_full =
                   [this] {
                     if (flushing_) flushing_->wake();
                   },
               .spill = core.redis != nullptr ? &core.redis->spill() : nullptr}) {}

void Visits::start() {
  using namespace std::chrono_literals;
  const auto& settings = core_.settings.visits;
  std::ignore = buffer_.check_erasures();  // The job below repeats it, and logs a failure.
  // When clicks are written through, this flush only repeats those that failed.
  flushing_.emplace("visits-flush", buffer_.blocks() ? 1s : settings.flush_interval, core_.log,
                    [this](const std::stop_token&) { return buffer_.flush(); });
  folding_.emplace("visits-fold", 250ms, core_.log,
                   [this](const std::stop_token& stop) -> Result<void> {
                     TRY(buffer_.check_erasures());
                     return aggregator_.fold_if_due(stop);
                   });
  tidying_.emplace("visits-tidy", 10min, core_.log,
                   [this, retention = settings.retention](const std::stop_token& stop) {
                     return aggregator_.tidy(retention, stop);
                   });
  tidying_->wake();
  if (countries_) {
    locating_.emplace("geoip", 1s, core_.log,
                      [this](const std::stop_token&) { return countries_->refresh(); });
  }
  if (core_.redis == nullptr) return;
  recovering_.emplace("visits-recover", 1s, core_.log, [this](const std::stop_token& stop) {
    return core_.redis->spill().empty_into(journal_, unreadable_, stop);
  });
}

Result<void> Visits::drain() {
  flushing_.reset();
  // First, so that the clicks are safe even if the process is not given the time to fold them.
  Result<void> flushed = buffer_.flush();
  tidying_.reset();
  folding_.reset();
  recovering_.reset();
  if (flushed) return aggregator_.fold_all();
  if (!buffer_.spill()) return flushed;
  core_.log.warn("the last clicks wait in Redis for the database to return");
  return {};
}

void Visits::measure(telemetry::Snapshot& snapshot) const {
  constexpr telemetry::Metric available{"tinyhop.geoip.available", telemetry::Metric::Kind::gauge,
                                        "{file}", "0 while the GeoIP file cannot be used."};
  if (countries_) snapshot.add(available, countries_->is_available() ? 1 : 0);
}

http::Routes Visits::public_routes(link::LinkService& links, account::Directory& directory) {
  return http::api::statistics_routes({statistics_, links, directory});
}

http::Routes Visits::admin_routes(link::LinkService& links, account::Directory& directory) {
  return http::api::admin_statistics_routes({statistics_, links, directory});
}

}  // namespace tinyhop::app
