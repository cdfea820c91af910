#pragma once

#include "domain/certificate/authority.hpp"
#include "infra/acme/account.hpp"

namespace tinyhop::acme {

// Orders by section 7 of RFC 8555, with one name each and the HTTP challenge.
class AcmeAuthority final : public certificate::Authority {
 public:
  AcmeAuthority(AccountOptions options, AccountKey key)
      : account_(std::move(options), std::move(key)) {}

  [[nodiscard]] const std::string& url() const override { return account_.directory_url(); }

  Result<certificate::Order> place(std::string_view name, const std::stop_token& stop) override;
  Result<Progress> advance(std::string_view name, certificate::Order& order,
                           const std::stop_token& stop) override;

 private:
  Result<Progress> authorize(const Answer& placed, certificate::Order& order,
                             const std::stop_token& stop);
  Result<Progress> download(std::string_view name, const std::string& url, const std::string& key,
                            const std::stop_token& stop);

  Account account_;
};

}  // namespace tinyhop::acme
