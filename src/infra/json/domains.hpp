#pragma once

#include <boost/json/object.hpp>

#include "domain/domains/domains.hpp"

namespace tinyhop::json {

boost::json::object of_domain(const domains::Domain& domain, std::string_view base_url);

}  // namespace tinyhop::json
