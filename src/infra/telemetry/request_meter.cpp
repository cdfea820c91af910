#include "infra/telemetry/request_meter.hpp"

namespace tinyhop::telemetry {

Attributes Outcome::attributes() const {
  Attributes attributes{{"http.request.method", method.empty() ? "_OTHER" : method},
                        {"http.response.status_code", status},
                        {"url.scheme", "http"}};
  if (!route.empty()) attributes.emplace_back("http.route", route);
  return attributes;
}

RequestMeter::Series& RequestMeter::series_of(const Outcome& outcome) {
  const std::size_t hash =
      (outcome.route.size() * 8 + outcome.method.size()) * 600 + outcome.status;
  std::atomic<Series*>& chain = chains_[hash % chains_.size()];
  const auto find = [&] {
    Series* series = chain.load(std::memory_order_acquire);
    while (series != nullptr && series->outcome != outcome) series = series->next;
    return series;
  };
  if (Series* known = find()) return *known;

  const std::scoped_lock lock(mutex_);
  if (Series* known = find()) return *known;
  chain = &all_.emplace_back(outcome, chain.load());
  return all_.back();
}

void RequestMeter::count_refusal(std::string_view limit) {
  const std::scoped_lock lock(mutex_);
  ++refusals_[std::string(limit)];
}

void RequestMeter::measure(Snapshot& snapshot) const {
  constexpr Metric refusals{"tinyhop.limit.refusals", Metric::Kind::counter, "{request}",
                            "Requests that a rate limit turned down."};
  constexpr Metric duration{"http.server.request.duration", Metric::Kind::histogram, "s",
                            "Time from a complete request to its answer."};
  const std::scoped_lock lock(mutex_);
  for (const auto& [limit, count] : refusals_) snapshot.add(refusals, count, {{"limit", limit}});
  for (const Series& series : all_) {
    Distribution distribution = series.timed.read();
    distribution.buckets.front() += series.instant.total();
    snapshot.add(duration, distribution, series.outcome.attributes());
  }
}

}  // namespace tinyhop::telemetry
