#pragma once

#include "domain/webhook/webhooks.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::api {

Routes webhook_routes(webhook::Webhooks& webhooks, const Clock& clock);

}  // namespace tinyhop::http::api
