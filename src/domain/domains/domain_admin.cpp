#include "domain/domains/domain_admin.hpp"

#include "domain/account/account.hpp"
#include "domain/url/code.hpp"

namespace tinyhop::domains {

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
  return store(actor, "domain.add", std::move(domain), patch);
}

Result<Domain> DomainAdmin::edit(const account::Actor& actor, std::string_view name,
                                 const DomainPatch& patch) {
  TRY(account::require_admin(actor));
  return store(actor, "domain.edit", TRY(find(name)), patch);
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

Result<Domain> DomainAdmin::store(const account::Actor& actor, std::string action, Domain domain,
                                  const DomainPatch& patch) {
  if (patch.root_url) domain.root_url = TRY(redirect(*patch.root_url).in("root_url"));
  if (patch.not_found_url) {
    domain.not_found_url = TRY(redirect(*patch.not_found_url).in("not_found_url"));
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
  const auto audit = account::AuditEntry::of(actor, clock_.now(), std::move(action), domain.name);
  TRY(repo_.put(domain, audit));
  return domain;
}

}  // namespace tinyhop::domains
