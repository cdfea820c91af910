#include "infra/tls/stored_identities.hpp"

namespace tinyhop::tls {

IdentityPtr StoredIdentities::for_host(std::string_view host) const {
  if (IdentityPtr own = of_domain(domains_.serving(host).name)) return own;
  return of_domain(domains_.serving({}).name);
}

IdentityPtr StoredIdentities::of_domain(const std::string& name) const {
  const certificate::CertificatePtr stored = stored_.find(name);
  if (!stored || !stored->issued) return nullptr;
  {
    const std::scoped_lock lock(mutex_);
    const auto known = parsed_.find(name);
    if (known != parsed_.end() && known->second.source == stored) return known->second.identity;
  }
  Result<Identity> read = Identity::parse(stored->issued->chain, stored->issued->key);
  const IdentityPtr identity = read ? std::make_shared<const Identity>(*std::move(read)) : nullptr;
  const std::scoped_lock lock(mutex_);
  parsed_.insert_or_assign(name, Parsed{stored, identity});
  return identity;
}

}  // namespace tinyhop::tls
