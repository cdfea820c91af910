#pragma once

#include <functional>
#include <string>

#include "domain/limit/limits.hpp"
#include "domain/link/services/link_rules.hpp"
#include "domain/redirect/resolver.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::api {

// What both listeners say about the service itself: its health and its specification.
Routes service_routes(std::function<Result<void>()> check_ready);

// Where a short link leads, for anyone who would rather ask than follow it.
Routes resolve_routes(redirect::Resolver& resolver, const link::LinkRules& rules,
                      limit::Limits& limits);

}  // namespace tinyhop::http::api
