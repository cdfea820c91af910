#pragma once

#include "domain/account/credentials/token_signer.hpp"
#include "domain/base/crypto.hpp"

namespace tinyhop::crypto {

// JSON Web Tokens under HS256, whatever algorithm a token claims for itself.
class JwtSigner final : public account::TokenSigner {
 public:
  JwtSigner(const Hasher& hasher, std::string secret)
      : hasher_(hasher), secret_(std::move(secret)) {}

  [[nodiscard]] std::string sign(const account::Claims& claims) const override;
  [[nodiscard]] std::optional<account::Claims> read(std::string_view token) const override;

 private:
  [[nodiscard]] std::string signature_of(std::string_view content) const;

  const Hasher& hasher_;
  std::string secret_;
};

}  // namespace tinyhop::crypto
