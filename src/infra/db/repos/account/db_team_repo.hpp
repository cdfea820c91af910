#pragma once

#include "domain/account/team_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbTeamRepo final : public account::TeamRepo {
 public:
  using Account = account::Account;
  using AuditEntry = account::AuditEntry;

  explicit DbTeamRepo(Database& database) : database_(database) {}

  Result<std::vector<Account>> teams_of(AccountId user) override;
  Result<std::vector<std::string>> members_of(AccountId team) override;
  Result<Account> found(const Account& team, AccountId founder, const AuditEntry& audit) override;
  Result<void> add_member(AccountId team, AccountId user, AccountId added_by,
                          const AuditEntry& audit) override;
  Result<void> remove_member(AccountId team, AccountId user, account::LastOne founder,
                             const AuditEntry& audit) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
