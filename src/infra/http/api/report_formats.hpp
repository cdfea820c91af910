#pragma once

#include <boost/json/object.hpp>

#include <string>

#include "domain/link/link.hpp"
#include "domain/visit/report/report.hpp"
#include "infra/system/time_zone.hpp"

namespace tinyhop::api {

boost::json::object link_report_json(const link::Link& link, link::Status status,
                                     const visit::Report& report, const system::TimeZone& zone);

boost::json::object selection_report_json(const visit::Report& report,
                                          const system::TimeZone& zone);

// Rows of `section,value,clicks`, in which no cell can be taken for a formula.
std::string report_csv(const visit::Report& report, const system::TimeZone& zone);

}  // namespace tinyhop::api
