#pragma once

#include <atomic>
#include <semaphore>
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
  // Links are made on many threads, and each hash takes a core and 19 MiB.
  static constexpr int most_hashing = 2;
  static constexpr int most_queued = 32;

  const account::PasswordHasher& hasher_;
  mutable std::counting_semaphore<most_hashing> turns_{most_hashing};
  mutable std::atomic<int> queued_ = 0;
};

}  // namespace tinyhop::link
