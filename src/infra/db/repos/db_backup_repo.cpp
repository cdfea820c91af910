#include "infra/db/repos/db_backup_repo.hpp"

#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {

Result<backup::History> DbBackupRepo::history() {
  const auto read_history = [](const Row& row) {
    backup::History history{.error = row.get<std::string>(3)};
    if (!row.text(0).empty())
      history.last = {{row.get<std::string>(0), row.integer(1)}, row.get<Instant>(2)};
    return history;
  };
  return database_.read([&](Connection& sql) {
    return sql
        .one("SELECT name, size, made_at, error FROM last_backups WHERE place = $1", {place_},
             read_history)
        .value_or({});
  });
}

Result<void> DbBackupRepo::record(const backup::History& history,
                                  const std::optional<account::AuditEntry>& audit) {
  const backup::LastBackup last = history.last.value_or({});
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM last_backups WHERE place = $1", {place_});
    transaction.sql.run(
        "INSERT INTO last_backups (place, name, size, made_at, error) VALUES ($1, $2, $3, $4, $5)",
        {place_, last.file.name, last.file.size, last.made_at, history.error});
    if (audit) append_audit(transaction, *audit);
  });
}

Result<bool> DbBackupRepo::is_database_blank() {
  return database_.read([](Connection& sql) {
    return !sql.one("SELECT 1 FROM accounts UNION ALL SELECT 1 FROM codes LIMIT 1", {},
                    first_column<bool>);
  });
}

}  // namespace tinyhop::db
