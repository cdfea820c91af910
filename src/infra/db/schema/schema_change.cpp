#include "infra/db/schema/schema_change.hpp"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <thread>

#include "infra/db/postgres/script.hpp"
#include "infra/system/embedded.hpp"

namespace tinyhop::db {
namespace {

// False if the script gave up waiting for a lock.
bool gets_lock(Connection& sql, std::string_view script) {
  try {
    sql.run_script(script);
    return true;
  } catch (const Failure& failure) {
    if (failure.kind() != Failure::Kind::unavailable) throw;
    // Throws if the connection is what failed.
    if (sql.engine() == Engine::postgres) sql.run_script("ROLLBACK");
    return false;
  }
}

// A script of deploy/postgresql, without the transaction that it has for psql.
std::string_view deployment_script(std::string_view name) {
  const auto scripts = embedded::postgres_scripts();
  std::string_view script = std::ranges::find(scripts, name, &embedded::File::path)->content;
  constexpr std::string_view begin = "\nBEGIN;\n";
  script.remove_prefix(script.find(begin) + begin.size());
  return script.substr(0, script.rfind("COMMIT;"));
}

constexpr std::string_view has_citus = "SELECT 1 FROM pg_extension WHERE extname = 'citus'";

constexpr std::string_view is_distributed =
    "SELECT 1 FROM pg_dist_partition WHERE logicalrelid = to_regclass('codes')";

// Either privileges.sql has run here, or roles.sql made this database.
constexpr std::string_view uses_three_roles = R"(
    SELECT 1 FROM pg_database
    WHERE datname = current_database() AND current_schema() = 'public'
      AND to_regrole('tinyhop_admin') IS NOT NULL AND to_regrole('tinyhop_server') IS NOT NULL
      AND (datdba = to_regrole('tinyhop_owner')
           OR EXISTS (SELECT FROM pg_policies WHERE policyname = 'tinyhop_all')))";

}  // namespace

SchemaChange::SchemaChange(Driver& driver, Excludes excludes)
    : sql_(driver.connect(Driver::Use::maintenance)), excludes_(excludes) {}

bool SchemaChange::begin() {
  if (sql_->engine() == Engine::postgres) {
    // Citus cannot mix changes to its several kinds of table in a transaction that runs in
    // parallel.
    sql_->run_script(R"(BEGIN; SET LOCAL citus.multi_shard_modify_mode = sequential;
                        SELECT pg_advisory_xact_lock(7468, 1))");
    return true;
  }
  if (excludes_ != Excludes::servers) {
    sql_->begin_write();
    return true;
  }
  // Every connection to a file with a log holds a shared lock on it, for as long as it is open.
  return gets_lock(*sql_, R"(PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE;
                             BEGIN IMMEDIATE)");
}

bool SchemaChange::exclude() {
  if (sql_->engine() == Engine::sqlite || excludes_ == Excludes::nobody) return true;
  if (excludes_ == Excludes::servers && !finds_no_server()) return false;
  sql_->run_script("LOCK TABLE tinyhop_migrations");  // Writes read it in `guard_schema`.
  return true;
}

// Every server of every version reads `changes` forty times a second, so it soon waits for a lock
// on that table. Unlike pg_stat_activity, that shows through a pooler, for any role and any
// application name, and does not show the sessions that a dead server has left behind.
bool SchemaChange::finds_no_server() {
  constexpr int looks = 50;
  constexpr std::chrono::milliseconds pause(10);
  // Running servers queue behind this request, so it must not wait for long.
  if (!gets_lock(*sql_, R"(SET LOCAL lock_timeout = 200; LOCK TABLE changes;
                           SET LOCAL lock_timeout = 0)")) {
    return false;
  }
  for (int look = 0; look < looks; ++look) {
    std::this_thread::sleep_for(pause);
    const auto waiter = sql_->one(
        R"(SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
           WHERE datname = current_database() AND relation = to_regclass('changes') AND NOT granted
           LIMIT 1)",
        {}, first_column<bool>);
    if (waiter) return false;
  }
  return true;
}

void SchemaChange::run(std::string_view script) {
  if (sql_->engine() == Engine::sqlite) return sql_->run_script(script);
  // Citus passes a change on to the shards as the whole text that it came in.
  for (const std::string_view statement : postgres::statements_of(script)) {
    sql_->run_script(statement);
  }
}

void SchemaChange::set_up_tables() {
  if (sql_->engine() != Engine::postgres) return;
  const auto holds = [&](std::string_view query) {
    return sql_->one(query, {}, first_column<bool>).has_value();
  };
  if (holds(has_citus) && holds(is_distributed)) run(deployment_script("citus.sql"));
  if (holds(uses_three_roles)) run(deployment_script("privileges.sql"));
}

}  // namespace tinyhop::db
