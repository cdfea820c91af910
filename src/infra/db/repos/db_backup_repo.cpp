#include "infra/db/repos/db_backup_repo.hpp"

#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {

Result<std::optional<backup::LastBackup>> DbBackupRepo::last() {
  return database_.read([&](Connection& sql) {
    return sql.one("SELECT name, size, made_at FROM last_backups WHERE place = $1", {place_},
                   [](const Row& row) {
                     return backup::LastBackup{{row.get<std::string>(0), row.integer(1)},
                                               row.get<Instant>(2)};
                   });
  });
}

Result<void> DbBackupRepo::record(const backup::LastBackup& backup,
                                  const account::AuditEntry& audit) {
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run(
        R"(INSERT INTO last_backups (place, name, size, made_at) VALUES ($1, $2, $3, $4)
           ON CONFLICT (place) DO UPDATE
           SET name = excluded.name, size = excluded.size, made_at = excluded.made_at)",
        {place_, backup.file.name, backup.file.size, backup.made_at});
    append_audit(transaction, audit);
  });
}

Result<bool> DbBackupRepo::is_database_blank() {
  return database_.read([](Connection& sql) {
    return !sql.one("SELECT 1 FROM accounts UNION ALL SELECT 1 FROM codes LIMIT 1", {},
                    first_column<bool>);
  });
}

}  // namespace tinyhop::db
