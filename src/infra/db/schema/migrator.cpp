#include "infra/db/schema/migrator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <thread>

#include "infra/crypto/sodium.hpp"

namespace tinyhop::db {
namespace {

using Excludes = SchemaChange::Excludes;

Excludes excluded_by(const std::vector<Migration>& pending, SchemaVersion from) {
  if (from.current == 0) return Excludes::nobody;
  int oldest = 0;
  for (const Migration& migration : pending) oldest = std::max(oldest, migration.oldest_version());
  if (oldest > from.current) return Excludes::servers;
  return oldest > from.oldest ? Excludes::writes : Excludes::nobody;
}

void apply_migration(SchemaChange& schema, const Migration& migration) {
  schema.run(migration.up);
  Connection& sql = schema.sql();
  sql.run("INSERT INTO tinyhop_migrations (version) VALUES ($1)", {migration.version});
  if (migration.oldest_version() == migration.version) return;
  sql.run("UPDATE tinyhop_migrations SET oldest_version = $2 WHERE version = $1",
          {migration.version, migration.oldest_version()});
}

}  // namespace

std::vector<std::string> table_names(Connection& sql) {
  return sql.all(
      sql.engine() == Engine::sqlite
          ? "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1"
          : "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1",
      {}, first_column<std::string>);
}

Migrator::Migrator(Database& database)
    : Migrator(database, embedded_migrations(database.driver().engine())) {}

Migrator::Migrator(Database& database, std::vector<Migration> migrations)
    : driver_(database.driver()), migrations_(std::move(migrations)) {}

Result<SchemaVersion> Migrator::version() {
  try {
    return inspect(*driver_.connect(Driver::Use::reading));
  } catch (const Failure& failure) {
    return Error{Fault::unavailable, "cannot read " + driver_.location() + ": " + failure.what()};
  }
}

Result<std::vector<Migration>> Migrator::up() {
  std::vector<Migration> pending;
  const auto apply_pending = [&](SchemaChange& schema) {
    schema.run("CREATE TABLE IF NOT EXISTS tinyhop_migrations (version BIGINT PRIMARY KEY)");
    for (const Migration& migration : pending) apply_migration(schema, migration);
    schema.set_up_tables();
  };
  TRY(change([&](SchemaVersion from) -> Result<Plan> {
    pending.clear();
    std::ranges::copy_if(migrations_, std::back_inserter(pending),
                         [&](const Migration& known) { return known.version > from.current; });
    if (pending.empty()) return Plan{};
    return Plan{excluded_by(pending, from), apply_pending};
  }));
  return pending;
}

Result<void> Migrator::down(const Migration& migration) {
  const auto undo = [&](SchemaChange& schema) {
    schema.run(migration.down);
    schema.sql().run("DELETE FROM tinyhop_migrations WHERE version = $1", {migration.version});
  };
  return change([&](SchemaVersion from) -> Result<Plan> {
    if (from.current != migration.version) {
      return Error{Fault::conflict,
                   fmt::format("the schema is version {}, not {}; nothing was dropped",
                               from.current, migration.version)};
    }
    // Servers that are too new for a schema stop by themselves.
    return Plan{Excludes::writes, undo};
  });
}

Result<void> Migrator::change(const std::function<Result<Plan>(SchemaVersion)>& make_plan) {
  // About two seconds, for a command to end. Random pauses part two processes that start together.
  constexpr int most_attempts = 10;
  for (int attempts = 0; attempts < most_attempts; ++attempts) {
    const SchemaVersion from = TRY(version());
    const Plan plan = TRY(make_plan(from));
    if (!plan.work) return {};
    const Outcome outcome = TRY(attempt(from, plan));
    if (outcome == Outcome::done) return {};
    if (outcome == Outcome::overtaken) continue;
    std::this_thread::sleep_for(
        std::chrono::milliseconds(100 + crypto::SodiumRandom().number() % 200));
  }
  return Error{
      Fault::conflict,
      driver_.location() +
          " is in use, so it was left untouched. An older tinyhop would damage what this "
          "one stores: stop every server and command that uses the database, and try again"};
}

Result<Migrator::Outcome> Migrator::attempt(SchemaVersion from, const Plan& plan) {
  try {
    SchemaChange schema(driver_, plan.excludes);
    if (!schema.begin()) return Outcome::held_up;
    const SchemaVersion found = TRY(inspect(schema.sql()));
    if (found != from) return Outcome::overtaken;
    if (!schema.exclude()) return Outcome::held_up;
    plan.work(schema);
    schema.commit();
    return Outcome::done;
  } catch (const Failure& failure) {
    if (failure.kind() == Failure::Kind::contended) return Outcome::held_up;
    return explain(failure);
  }
}

Result<SchemaVersion> Migrator::inspect(Connection& sql) const {
  const auto tables = table_names(sql);
  if (tables.empty()) return SchemaVersion();
  if (!std::ranges::contains(tables, "tinyhop_migrations")) {
    return Error{Fault::conflict, driver_.location() +
                                      " holds another program's tables, such as \"" +
                                      tables.front() + "\"; give tinyhop a database of its own"};
  }
  const SchemaVersion found = SchemaVersion::read(sql);
  const int known = migrations_.back().version;
  if (found.current > known) TRY(found.admit(known));
  return found;
}

Error Migrator::explain(const Failure& failure) const {
  const std::string cause = failure.what();
  const std::string message = "cannot migrate " + driver_.location() + ": " + cause;
  if (cause.contains("trgm")) {
    return {Fault::unavailable,
            message +
                ". Search needs the extension pg_trgm, in a schema on the search path: install "
                "PostgreSQL's contrib modules or allow it at your provider, or have an "
                "administrator run `CREATE EXTENSION pg_trgm` in this database"};
  }
  if (failure.kind() == Failure::Kind::forbidden) {
    return {Fault::forbidden, message +
                                  ". This role may not change the schema; run `tinyhop migrate up` "
                                  "with the owner role in database.url"};
  }
  return {failure.kind() == Failure::Kind::unavailable ? Fault::unavailable : Fault::conflict,
          message};
}

}  // namespace tinyhop::db
