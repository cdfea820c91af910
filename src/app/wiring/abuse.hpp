#pragma once

#include <memory>

#include "app/wiring/core.hpp"
#include "domain/abuse/ban_filter.hpp"
#include "domain/abuse/bans.hpp"
#include "domain/abuse/reports.hpp"
#include "domain/limit/limits.hpp"
#include "domain/link/services/link_rules.hpp"
#include "infra/db/repos/abuse/db_ban_repo.hpp"
#include "infra/db/repos/abuse/db_report_repo.hpp"
#include "infra/db/repos/abuse/db_restriction_repo.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::app {

// Bans, the allow-list, suspensions and reports.
class Abuse {
 public:
  // Subscribes to `core.changes`. Whatever caches the filter's verdicts must subscribe after it.
  static Result<std::unique_ptr<Abuse>> open(Core& core);

  Abuse(Core& core, abuse::HostSet allowed)
      : core_(core), filter_(restriction_repo_, core.targets, std::move(allowed)) {}

  url::TargetFilter& filter() { return filter_; }

  // Retries a reload of the filter that failed. Otherwise it costs nothing.
  Result<void> refresh();

  abuse::ReportBox report_box(limit::Limits& limits, redirect::Resolver& resolver) {
    return {report_repo_, limits, resolver, core_.clock};
  }

  http::Routes admin_routes(const link::LinkRules& rules);

 private:
  Core& core_;
  db::DbRestrictionRepo restriction_repo_{core_.database};
  db::DbBanRepo ban_repo_{core_.database};
  db::DbReportRepo report_repo_{core_.database};
  abuse::BanFilter filter_;
  abuse::Bans bans_{ban_repo_, core_.targets, core_.clock};
  abuse::Reports reports_{report_repo_, core_.clock};
};

}  // namespace tinyhop::app
