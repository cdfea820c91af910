#pragma once

#include "domain/visit/report/statistics.hpp"
#include "infra/http/api/route.hpp"

namespace tinyhop::link {
class LinkService;
}

namespace tinyhop::api {

struct StatisticsServices {
  visit::Statistics& statistics;
  link::LinkService& links;
  account::Directory& directory;
};

Routes statistics_routes(StatisticsServices services);
Routes admin_statistics_routes(StatisticsServices services);

}  // namespace tinyhop::api
