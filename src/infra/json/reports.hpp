#pragma once

#include <boost/json/object.hpp>

#include "domain/link/link.hpp"
#include "domain/visit/report/report.hpp"
#include "infra/system/time_zone.hpp"

namespace tinyhop::json {

boost::json::object of_link_report(const link::Link& link, link::Status status,
                                   const visit::Report& report, const system::TimeZone& zone);

boost::json::object of_selection_report(const visit::Report& report, const system::TimeZone& zone);

}  // namespace tinyhop::json
