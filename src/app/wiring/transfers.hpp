#pragma once

#include "app/wiring/links.hpp"
#include "infra/db/repos/link/db_link_chart_repo.hpp"
#include "infra/db/repos/link/db_transfer_repo.hpp"
#include "infra/transfer/import_job.hpp"

namespace tinyhop::app {

// Moving in and out: imports, exports, and the API that YOURLS clients speak.
struct Transfers {
  Links& links;
  db::DbTransferRepo repo{links.core.database, links.tables};
  db::DbLinkChartRepo charts{links.core.database};

  transfer::ImportJob::Ports import_ports();
  http::Routes public_routes();
  http::Routes admin_routes();
};

}  // namespace tinyhop::app
