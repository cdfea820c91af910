#include "app/wiring/links.hpp"

#include "app/wiring/limits.hpp"
#include "app/wiring/redis.hpp"

namespace tinyhop::app {

Result<std::string> base_url_of(const Settings& settings, const http::Endpoint& listening) {
  if (!settings.server.base_url.empty()) return settings.server.base_url;
  const bool has_tls = settings.tls.listen.has_value();
  if (!listening.is_wildcard()) return (has_tls ? "https://" : "http://") + listening.to_string();
  return Error{
      Fault::invalid,
      (has_tls ? "is required when tls.listen is " + settings.tls.listen->to_string()
               : "is required when server.listen is " + settings.server.listen.to_string()) +
          ", since short URLs need a name that visitors can reach",
      "server.base_url"};
}

Result<std::unique_ptr<Links>> Links::open(Core& core, const std::string& base_url) {
  const url::TargetParser web(core.unicode, {"http", "https"});
  url::Target base = TRY(web.parse(base_url).in("server.base_url"));
  std::string former_key = core.targets.host_of(base);
  if (!TRY(db::DbDomainRepo(core.database).has_links(former_key))) former_key.clear();
  std::string secret = TRY(core.secrets.secret("creators"));
  auto accounts = TRY(Accounts::open(core));
  auto keygen = TRY(Keygen::open(core));
  auto abuse = TRY(Abuse::open(core));
  std::unique_ptr<Links> links(new Links{core, std::move(base), std::move(former_key),
                                         std::move(secret), std::move(accounts), std::move(keygen),
                                         std::move(abuse), make_limits(core)});
  core.changes.subscribe(links->replicated_entries);
  // After the filter, which must know of a ban before the cache asks it again.
  core.changes.subscribe(links->cached_entries);
  core.changes.subscribe(links->domains);
  TRY(links->domains.refresh());
  return links;
}

std::unique_ptr<redirect::EntryRepo> Links::entries_in_redis() {
  if (core.redis == nullptr) return nullptr;
  return core.redis->shared_entries(replicated_entries, stored_entries);
}

redirect::EntryRepo& Links::entries() {
  if (core.settings.cache.size == 0) return filtered_entries;
  return traced_entries;
}

link::LinkCreator::Policy Links::creation_policy() const {
  const std::string& reuse = core.settings.links.reuse;
  link::LinkCreator::Policy policy{.anonymous = core.settings.access.anonymous,
                                   .default_lifetime = core.settings.links.default_lifetime,
                                   .secret = secret};
  if (reuse != "owner") policy.reuse = reuse == "global" ? link::Reuse::global : link::Reuse::off;
  return policy;
}

}  // namespace tinyhop::app
