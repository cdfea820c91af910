#pragma once

#include "domain/account/password.hpp"

namespace tinyhop::crypto {

// Argon2id. A call holds 19 MiB while it runs, so at most four in a process run at once. Others
// wait in the order of their arrival.
class Argon2 final : public account::PasswordHasher {
 public:
  [[nodiscard]] Result<std::string> hash(std::string_view password) const override;
  [[nodiscard]] bool matches(const std::string& hash, std::string_view password) const override;
};

}  // namespace tinyhop::crypto
