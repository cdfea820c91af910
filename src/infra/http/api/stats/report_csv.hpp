#pragma once

#include <string>

#include "domain/visit/report/report.hpp"
#include "infra/system/time_zone.hpp"

namespace tinyhop::http::api {

// Rows of `section,value,clicks`, in which no cell can be taken for a formula.
std::string report_csv(const visit::Report& report, const system::TimeZone& zone);

}  // namespace tinyhop::http::api
