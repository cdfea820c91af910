#pragma once

#include <string_view>

#include "domain/account/password.hpp"
#include "domain/link/options.hpp"

namespace tinyhop::link {

// Hashes the passwords that are set on links. Calls take long, and are safe from any thread.
class LinkPasswords {
 public:
  explicit LinkPasswords(const account::PasswordHasher& hasher) : hasher_(hasher) {}

  // Any length will do, even a PIN's, since guesses are limited.
  [[nodiscard]] Result<PasswordHash> hash(std::string_view password) const;

  // A hash names its own cost, so one that a user brings could make each guess take minutes.
  static bool is_ours(const PasswordHash& hash);

 private:
  const account::PasswordHasher& hasher_;
};

}  // namespace tinyhop::link
