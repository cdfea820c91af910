#pragma once

#include "infra/http/pages/assets.hpp"
#include "infra/http/pages/site.hpp"
#include "infra/http/routing/refusals.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::pages {

// For both listeners: the assets, and the application's shell for the rest of `/_/`.
Routes site_routes(const Site& site, const Assets& assets);

// Sends a browser at the admin listener's root to the admin views.
Routes admin_front_routes();

Refusals::Pages refusal_pages(const Site& site);

}  // namespace tinyhop::http::pages
