#include "domain/domains/domain_admin.hpp"

#include <algorithm>
#include <vector>

#include "domain/account/account.hpp"
#include "domain/base/ascii.hpp"
#include "domain/base/version.hpp"
#include "domain/url/code.hpp"

namespace tinyhop::domains {
namespace {

std::string describe_redirects(const Domain& before, const Domain& after) {
  std::vector<std::string> parts;
  const auto compare = [&](const std::string& name, const auto& from, const auto& to) {
    if (from != to) parts.push_back(name + ": " + (to ? to->url() : "cleared"));
  };
  compare("root_url", before.root_url, after.root_url);
  compare("not_found_url", before.not_found_url, after.not_found_url);
  return ascii::join(parts, "; ");
}

}  // namespace

Result<Domain> DomainAdmin::add(const account::Actor& actor, std::string_view name,
                                const DomainPatch& patch) {
  TRY(account::require_admin(actor));
  const std::string host = TRY(targets_.parse_host(name).in("name"));
  Domain domain{host};
  if (domains_.named(domain.name)) return Error{Fault::conflict, "is a domain already", "name"};
  if (domains_.all()->size() >= max_domains) {
    return Error{Fault::invalid,
                 "there can be " + std::to_string(max_domains) + " domains at most"};
  }
  Domain added = TRY(patched(domain, patch));
  TRY(repo_.put(added, account::AuditEntry::of(actor, clock_.now(), "domain.add", host,
                                               describe_redirects(domain, added))));
  return added;
}

Result<Domain> DomainAdmin::edit(const account::Actor& actor, std::string_view name,
                                 const DomainPatch& patch) {
  TRY(account::require_admin(actor));
  Domain before = TRY(find(name));
  // Another instance may have changed it in the last moment.
  for (Domain& stored : TRY(repo_.all())) {
    if (stored.name != before.name || stored.version <= before.version) continue;
    stored.is_default = before.is_default;
    before = std::move(stored);
  }
  TRY(check_version("domain", patch.version, before.version));
  Domain after = TRY(patched(before, patch));
  std::string detail = describe_redirects(before, after);
  if (detail.empty()) return after;
  ++after.version;
  TRY(repo_.put(after, account::AuditEntry::of(actor, clock_.now(), "domain.edit", after.name,
                                               std::move(detail))));
  return after;
}

Result<void> DomainAdmin::remove(const account::Actor& actor, std::string_view name) {
  TRY(account::require_admin(actor));
  const Domain domain = TRY(find(name));
  if (domain.is_default) {
    return Error{Fault::conflict, "the default domain is set by server.base_url, and stays"};
  }
  return repo_.remove(domain.name,
                      account::AuditEntry::of(actor, clock_.now(), "domain.remove", domain.name));
}

Result<Domain> DomainAdmin::find(std::string_view name) const {
  const Result<std::string> host = targets_.parse_host(name);
  std::optional<Domain> domain = host ? domains_.named(*host) : std::nullopt;
  if (!domain) return Error{Fault::not_found, "there is no such domain"};
  return std::move(*domain);
}

Result<std::optional<url::Target>> DomainAdmin::redirect(std::string_view url) const {
  if (url.empty()) return std::nullopt;
  return TRY(rules_.target(url, AccountId::nobody));
}

Result<void> DomainAdmin::check_as_default(std::string_view name) const {
  const std::optional<std::string> code = TRY(repo_.code_shared_with_default(name));
  if (!code) return {};
  return Error{Fault::conflict,
               std::string(name) + " has a link \"" + *code +
                   "\", and so had the default domain before it, so two "
                   "links would have one address; go back to the earlier setting, and rename or "
                   "delete the default domain's",
               "server.base_url"};
}

Result<Domain> DomainAdmin::patched(Domain domain, const DomainPatch& patch) const {
  if (patch.root_url) {
    domain.root_url = TRY(redirect(*patch.root_url).in("root_url"));
    domain.root_is_banned = false;
  }
  if (patch.not_found_url) {
    domain.not_found_url = TRY(redirect(*patch.not_found_url).in("not_found_url"));
    domain.not_found_is_banned = false;
  }
  // A new domain is not yet among those that TargetRules knows as the service's own.
  const auto path_on_itself = [&](const std::optional<url::Target>& target) {
    return target ? rules_.path_on(domain, *target) : std::nullopt;
  };
  if (const auto path = path_on_itself(domain.root_url); path && !url::is_reserved(*path)) {
    return Error{Fault::invalid, "leads back to this domain", "root_url"};
  }
  if (const auto path = path_on_itself(domain.not_found_url);
      path && !path->empty() && !url::is_reserved(*path)) {
    return Error{Fault::invalid, "leads back to this domain", "not_found_url"};
  }
  return domain;
}

}  // namespace tinyhop::domains
