#pragma once

#include <boost/json/object.hpp>

#include <string>
#include <string_view>

#include "infra/tls/pem.hpp"

namespace tinyhop::acme {

// The P-256 key by which an authority knows this service.
class AccountKey {
 public:
  static Result<AccountKey> parse(std::string_view pem);

  // Its public half, by RFC 7517.
  [[nodiscard]] const boost::json::object& jwk() const { return jwk_; }

  // What the authority expects to be served for a challenge's token.
  [[nodiscard]] std::string proof_of(std::string_view token) const;

  // A JSON Web Signature of `payload`. The algorithm is added to `header`.
  [[nodiscard]] std::string sign(boost::json::object header, std::string_view payload) const;

 private:
  explicit AccountKey(tls::Key key);

  tls::Key key_;
  boost::json::object jwk_;
};

// A request for a certificate of that name and key, as an order takes it.
Result<std::string> certificate_request(std::string_view name, std::string_view key_pem);

}  // namespace tinyhop::acme
