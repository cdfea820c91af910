#pragma once

#include "domain/account/credentials/setup_repo.hpp"
#include "domain/account/password.hpp"
#include "domain/base/crypto.hpp"

namespace tinyhop::account {

// The first run: whoever can read the log may make the first admin. Safe from any thread.
class Setup {
 public:
  // The token is derived from `secret`, so every instance prints and accepts the same one.
  Setup(SetupRepo& repo, const PasswordHasher& passwords, const Hasher& hasher, const Clock& clock,
        std::string_view secret);

  // Nothing once set-up is over. The token is in the fragment, which browsers send to no server.
  [[nodiscard]] Result<std::optional<std::string>> link(const std::string& base_url) const;

  // Fails as `complete` would for that token.
  [[nodiscard]] Result<void> check(std::string_view token) const;

  [[nodiscard]] Result<Account> complete(std::string_view token, const Name& name,
                                         const Password& password) const;

 private:
  SetupRepo& repo_;
  const PasswordHasher& passwords_;
  const Hasher& hasher_;
  const Clock& clock_;
  std::string token_;
};

}  // namespace tinyhop::account
