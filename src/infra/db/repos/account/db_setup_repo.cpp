#include "infra/db/repos/account/db_setup_repo.hpp"

#include "infra/db/repos/account/account_table.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {

Result<bool> DbSetupRepo::is_open() {
  return database_.read([](Connection& sql) {
    return !sql.one("SELECT done FROM setup", {}, first_column<bool>).has_value();
  });
}

Result<account::Account> DbSetupRepo::insert_first_admin(const account::Account& admin,
                                                         const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<account::Account> {
    if (!close_setup(transaction)) return account::setup_is_over();
    append_audit(transaction, audit);
    return insert_account(transaction, admin);
  });
}

}  // namespace tinyhop::db
