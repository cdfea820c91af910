#pragma once

#include "domain/domains/domain_admin.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::api {

// The list from which users choose.
Routes domain_routes(const domains::Domains& domains, const std::string& base_url);

Routes admin_domain_routes(const domains::Domains& domains, domains::DomainAdmin& admin,
                           const std::string& base_url);

}  // namespace tinyhop::http::api
