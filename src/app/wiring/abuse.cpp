#include "app/wiring/abuse.hpp"

#include <array>

#include "infra/http/api/admin/abuse_routes.hpp"

namespace tinyhop::app {

Result<std::unique_ptr<Abuse>> Abuse::open(Core& core) {
  abuse::HostSet allowed;
  for (const std::string& domain : core.settings.links.allowed_domains) {
    allowed.insert(TRY(core.targets.parse_host(domain).in("links.allowed_domains")));
  }
  auto wired = std::make_unique<Abuse>(core, std::move(allowed));
  TRY(wired->filter_.reload());
  core.changes.subscribe(wired->filter_);
  return wired;
}

Result<void> Abuse::refresh() {
  if (!filter_.is_stale()) return {};
  TRY(filter_.reload());
  // Caches have kept verdicts of the stale filter. They are told only now that the store is back,
  // as in an outage their entries are all there is to serve.
  core_.changes.on_changes(std::array{Change{Change::Topic::everything}});
  return {};
}

http::Routes Abuse::admin_routes(const link::LinkRules& rules) {
  return http::api::abuse_admin_routes(bans_, reports_, rules);
}

}  // namespace tinyhop::app
