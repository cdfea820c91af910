#include "infra/db/repos/account/db_session_repo.hpp"

#include "infra/db/repos/account/account_table.hpp"

namespace tinyhop::db {

Result<bool> DbSessionRepo::has_ended(std::int64_t session) {
  return database_.read([&](Connection& sql) {
    return sql
        .one("SELECT id FROM ended_sessions WHERE id = $1", {session}, first_column<std::int64_t>)
        .has_value();
  });
}

Result<void> DbSessionRepo::end(const account::Claims& claims, Instant now) {
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM ended_sessions WHERE expires_at < $1", {now});
    const std::int64_t added = transaction.sql.run(
        "INSERT INTO ended_sessions (id, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        {claims.session, Instant(claims.expires_at)});
    if (added > 0) announce(transaction, Change::Topic::account, claims.user);
  });
}

}  // namespace tinyhop::db
