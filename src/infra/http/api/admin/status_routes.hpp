#pragma once

#include <functional>
#include <vector>

#include "domain/status/checks.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::api {

// `backups` is null if this server makes none.
Routes status_routes(std::function<Result<std::vector<status::Check>>()> check,
                     backup::Schedule* backups);

}  // namespace tinyhop::http::api
