#include "app/wiring/web.hpp"

#include "infra/http/api/qr_routes.hpp"
#include "infra/http/pages/root_files.hpp"
#include "infra/http/pages/site_routes.hpp"
#include "infra/http/pages/visitor_routes.hpp"

namespace tinyhop::app {

Web::Web(Links& links) : links_(links), assets_(embedded::web(), links.core.hasher) {}

api::Routes Web::public_routes() {
  const Core& core = links_.core;
  limit::Limits& limits = *links_.limits;
  const pages::Site& site = public_.site;
  return api::joined({
      pages::home_routes(
          {site, links_.creator, core.clock, core.settings.links.default_lifetime.has_value()}),
      pages::preview_routes(
          {site, links_.resolver, links_.domains, core.targets, links_.report_box(), limits}),
      pages::root_file_routes(core.settings.server.root_folder, site.place().base),
      api::qr_routes(links_.service, links_.base_url.url()),
      shared_routes(account::Listener::public_, public_),
  });
}

api::Routes Web::admin_routes() {
  return api::joined({pages::admin_front_routes(),
                      api::admin_qr_routes(links_.service, links_.base_url.url()),
                      shared_routes(account::Listener::admin, admin_)});
}

Web::Face Web::make_face(account::Listener listener) const {
  const bool is_public = listener == account::Listener::public_;
  const std::string& url = links_.base_url.url();
  const std::string origin = url.substr(0, url.find('/', url.find("//") + 2));
  const std::string base = is_public ? url.substr(origin.size()) : "";
  const pages::Site site(embedded::web(), {base, is_public ? "public" : "admin", url},
                         assets_.version());
  return {
      site,
      is_public ? api::SessionCookie::for_public(origin, base) : api::SessionCookie::for_admin(),
      api::Refusals(pages::refusal_pages(site))};
}

api::Routes Web::shared_routes(account::Listener listener, const Face& face) {
  return api::joined({links_.accounts->browser_routes(listener, *links_.limits, face.cookie),
                      pages::site_routes(face.site, assets_)});
}

}  // namespace tinyhop::app
