#include "app/wiring/web.hpp"

#include "infra/http/api/links/qr_routes.hpp"
#include "infra/http/pages/root_files.hpp"
#include "infra/http/pages/site_routes.hpp"
#include "infra/http/pages/visitor_routes.hpp"

namespace tinyhop::app {

Web::Web(Links& links, certificate::CertificateRepo& certificates)
    : links_(links), certificates_(certificates), assets_(embedded::web(), links.core.hasher) {}

std::string Web::origin() const {
  const std::string& url = links_.base_url.url();
  return url.substr(0, url.find('/', url.find("//") + 2));
}

http::Routes Web::public_routes() {
  const Core& core = links_.core;
  limit::Limits& limits = *links_.limits;
  const http::pages::Site& site = public_.site;
  return http::joined({
      http::pages::home_routes(
          {site, form_ids_, links_.creator, core.settings.links.default_lifetime.has_value()}),
      http::pages::preview_routes({site, form_ids_, links_.resolver, links_.guard, links_.domains,
                                   core.targets, links_.report_box(), limits, core.clock}),
      http::pages::root_file_routes(core.settings.server.root_folder, site.place().base,
                                    certificates_),
      http::api::qr_routes(links_.service, links_.base_url.url()),
      shared_entries(account::Listener::public_, public_),
  });
}

http::Routes Web::admin_routes() {
  return http::joined({http::pages::admin_front_routes(),
                       http::api::admin_qr_routes(links_.service, links_.base_url.url()),
                       shared_entries(account::Listener::admin, admin_)});
}

Web::Face Web::make_face(account::Listener listener) const {
  const bool is_public = listener == account::Listener::public_;
  const std::string& url = links_.base_url.url();
  const std::string base = is_public ? url.substr(origin().size()) : "";
  const http::pages::Site site(embedded::web(), {base, is_public ? "public" : "admin", url},
                               assets_.version());
  return {site,
          is_public ? http::SessionCookie::for_public(origin(), base)
                    : http::SessionCookie::for_admin(),
          http::Refusals(http::pages::refusal_pages(site))};
}

http::Routes Web::shared_entries(account::Listener listener, const Face& face) {
  return http::joined(
      {links_.accounts->browser_routes(listener, *links_.limits, face.cookie, links_.admin),
       http::pages::site_routes(face.site, assets_)});
}

}  // namespace tinyhop::app
