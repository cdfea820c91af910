#pragma once

#include "domain/account/account_repo.hpp"
#include "domain/account/directory.hpp"
#include "domain/account/password.hpp"

namespace tinyhop::account {

// What admins do to users and teams. Only the command line may take away the last active admin.
// Safe from any thread.
class AccountAdmin final : public Directory {
 public:
  AccountAdmin(AccountRepo& accounts, const PasswordHasher& passwords, const Clock& clock)
      : accounts_(accounts), passwords_(passwords), clock_(clock) {}

  Result<Owner> owner_named(std::string_view name) override;

  // Any user may look up themselves.
  Result<Account> get(const Actor& actor, Kind kind, std::string_view name);
  Result<Page<Account>> list(const Actor& actor, Kind kind, AccountQuery query);

  Result<Account> add_user(const Actor& actor, const Name& name,
                           const std::optional<Password>& password, bool is_admin);
  Result<void> set_password(const Actor& actor, std::string_view name, const Password& password);
  Result<Account> amend(const Actor& actor, Kind kind, std::string_view name,
                        const AccountPatch& patch);
  Result<void> remove_user(const Actor& actor, std::string_view name);

 private:
  AccountRepo& accounts_;
  const PasswordHasher& passwords_;
  const Clock& clock_;
};

}  // namespace tinyhop::account
