#pragma once

#include "domain/backup/schedule.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbBackupRepo final : public backup::BackupRepo {
 public:
  // `place` tells the store from any other.
  DbBackupRepo(Database& database, std::string place)
      : database_(database), place_(std::move(place)) {}

  Result<backup::History> history() override;
  Result<void> record(const backup::History& history,
                      const std::optional<account::AuditEntry>& audit) override;
  Result<bool> is_database_blank() override;

 private:
  Database& database_;
  std::string place_;
};

}  // namespace tinyhop::db
