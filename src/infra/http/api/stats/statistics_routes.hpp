#pragma once

#include "domain/link/services/link_service.hpp"
#include "domain/visit/report/statistics.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::api {

struct StatisticsServices {
  visit::Statistics& statistics;
  link::LinkService& links;
  account::Directory& directory;
};

Routes statistics_routes(StatisticsServices services);
Routes admin_statistics_routes(StatisticsServices services);

}  // namespace tinyhop::http::api
