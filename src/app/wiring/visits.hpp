#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "app/wiring/core.hpp"
#include "domain/visit/record/visit_buffer.hpp"
#include "domain/visit/report/statistics.hpp"
#include "infra/db/repos/visit/db_fold_repo.hpp"
#include "infra/db/repos/visit/db_journal_repo.hpp"
#include "infra/db/repos/visit/db_statistics_repo.hpp"
#include "infra/geo/mmdb_countries.hpp"
#include "infra/http/api/stats/statistics_routes.hpp"
#include "infra/system/periodic.hpp"
#include "infra/telemetry/snapshot.hpp"
#include "infra/webhook/events.hpp"

namespace tinyhop::app {

// Records clicks, and answers questions about them.
class Visits {
 public:
  static Result<std::unique_ptr<Visits>> open(Core& core);

  Visits(Core& core, std::unique_ptr<geo::MmdbCountries> countries);

  visit::VisitSink& sink() { return buffer_; }
  visit::VisitBuffer& buffer() { return buffer_; }
  [[nodiscard]] const visit::Countries* countries() const { return countries_.get(); }
  [[nodiscard]] const visit::UnreadableVisits& unreadable() const { return unreadable_; }
  visit::Statistics& statistics() { return statistics_; }

  // Starts flushing, folding and retention in the background. Call it before recording.
  void start();

  // Ends the background work, then flushes and folds everything. Call it after recording.
  Result<void> drain();

  void measure(telemetry::Snapshot& snapshot) const;

  http::Routes public_routes(link::LinkService& links, account::Directory& directory);
  http::Routes admin_routes(link::LinkService& links, account::Directory& directory);

 private:
  Core& core_;
  std::unique_ptr<geo::MmdbCountries> countries_;
  visit::UnreadableVisits unreadable_{core_.log};
  db::DbJournalRepo journal_{core_.database, core_.clock};
  db::DbFoldRepo folds_{core_.database, core_.clock, unreadable_,
                        webhook::click_events(core_.outbox, core_.clock)};
  db::DbStatisticsRepo segments_{core_.database};
  visit::VisitBuffer buffer_;
  visit::ClickAggregator aggregator_{folds_, core_.clock, core_.log, unreadable_};
  // If this check fails, the one before the next fold makes up for it.
  visit::Statistics statistics_{segments_, core_.clock, unreadable_,
                                [this] { std::ignore = buffer_.check_erasures(); }};
  std::optional<system::Periodic> flushing_;
  std::optional<system::Periodic> folding_;
  std::optional<system::Periodic> tidying_;
  std::optional<system::Periodic> recovering_;
  std::optional<system::Periodic> locating_;
};

}  // namespace tinyhop::app
