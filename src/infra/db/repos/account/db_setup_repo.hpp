#pragma once

#include "domain/account/credentials/setup_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbSetupRepo final : public account::SetupRepo {
 public:
  // The database's role must be one that may make admins.
  explicit DbSetupRepo(Database& database) : database_(database) {}

  Result<bool> is_open() override;
  Result<account::Account> insert_first_admin(const account::Account& admin,
                                              const account::AuditEntry& audit) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
