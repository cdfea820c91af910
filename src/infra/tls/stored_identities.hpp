#pragma once

#include <map>
#include <mutex>
#include <string>

#include "domain/certificate/stored_certificates.hpp"
#include "infra/tls/identity.hpp"

namespace tinyhop::tls {

// The domains' certificates from the database. Each is parsed when it is first asked for, which
// for thousands at a start would take seconds.
class StoredIdentities final : public Identities {
 public:
  StoredIdentities(const domains::Domains& domains, const certificate::StoredCertificates& stored)
      : domains_(domains), stored_(stored) {}

  [[nodiscard]] IdentityPtr for_host(std::string_view host) const override;

 private:
  struct Parsed {
    certificate::CertificatePtr source;
    IdentityPtr identity;
  };

  [[nodiscard]] IdentityPtr of_domain(const std::string& name) const;

  const domains::Domains& domains_;
  const certificate::StoredCertificates& stored_;

  mutable std::mutex mutex_;  // Guards `parsed_`.
  mutable std::map<std::string, Parsed> parsed_;
};

}  // namespace tinyhop::tls
