#include "infra/http/pages/site_routes.hpp"

#include "infra/http/routing/replies.hpp"

namespace tinyhop::http::pages {
namespace {

Route fixed_route(std::string_view pattern, Response response) {
  return {Method::get, pattern, Access::open, Lane::loop,
          [response = std::move(response)](const Call& /*call*/) { return response; }};
}

Response leading_to(std::string path) {
  return {.status = 302, .headers = {{"Location", std::move(path)}}};
}

}  // namespace

Routes site_routes(const Site& site, const Assets& assets) {
  const auto asset = [&](const Call& call) {
    return assets.serve(call.request, call.captures.at(0), call.captures.at(1));
  };
  const std::string& base = site.place().base;
  const Response shell = site.page(200, "app");
  return {
      {Method::get, "/_/assets/{version}/{path...}", Access::open, Lane::loop, asset},
      fixed_route("/_/{view...}", shell),
      fixed_route("/_/", shell),
      fixed_route("/_", leading_to(base + "/_/")),
      fixed_route("/favicon.ico",
                  leading_to(base + "/_/assets/" + assets.version() + "/favicon.svg")),
  };
}

Routes admin_front_routes() {
  return {fixed_route("/", leading_to("/_/admin"))};
}

Refusals::Pages refusal_pages(const Site& site) {
  Refusals::Pages pages;
  for (const auto& [fault, section] : {std::pair{Fault::not_found, "not_found"},
                                       {Fault::gone, "gone"},
                                       {Fault::unauthenticated, "unauthenticated"},
                                       {Fault::forbidden, "forbidden"},
                                       {Fault::rate_limited, "rate_limited"},
                                       {Fault::unavailable, "unavailable"},
                                       {Fault::internal, "internal"}}) {
    const int status = status_of(fault);
    pages[fault] = share(site.page(status, "refusal",
                                   {{section, flag(true)},
                                    {"status", std::to_string(status)},
                                    {"reason", std::string(reason_of(status))}}));
  }
  return pages;
}

}  // namespace tinyhop::http::pages
