#pragma once

#include "domain/account/credentials/authenticator.hpp"
#include "domain/account/password.hpp"
#include "domain/limit/limits.hpp"

namespace tinyhop::account {

// Everything that checks a password, at one listener. Safe from any thread.
class SignIn {
 public:
  SignIn(const Authenticator& authenticator, AccountRepo& accounts, const PasswordHasher& passwords,
         limit::Limits& limits, const Clock& clock)
      : authenticator_(authenticator),
        accounts_(accounts),
        passwords_(passwords),
        limits_(limits),
        clock_(clock) {}

  // A wrong name and a wrong password cost the same and read the same.
  [[nodiscard]] Result<Account> user(const IpAddress& address, std::string_view name,
                                     std::string_view password) const;
  [[nodiscard]] Result<SignedToken> token(const IpAddress& address, std::string_view name,
                                          std::string_view password) const;

  // Ends all of the actor's tokens, the one in use too.
  [[nodiscard]] Result<void> change_password(const Actor& actor, std::string_view current,
                                             const Password& wanted) const;

 private:
  // Nothing unless there is such a user with that password.
  Result<std::optional<Account>> prove(const IpAddress& address, std::string_view name,
                                       std::string_view password) const;

  const Authenticator& authenticator_;
  AccountRepo& accounts_;
  const PasswordHasher& passwords_;
  limit::Limits& limits_;
  const Clock& clock_;
};

}  // namespace tinyhop::account
