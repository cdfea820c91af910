#pragma once

#include <functional>
#include <string>
#include <vector>

#include "infra/db/database.hpp"
#include "infra/db/schema/migration.hpp"
#include "infra/db/schema/schema_change.hpp"
#include "infra/db/schema/schema_version.hpp"

namespace tinyhop::db {

// Those of the file, or of the first schema on the search path, in order.
std::vector<std::string> table_names(Connection& sql);

// Changes a schema, once, however many processes start together. A change that would shut out the
// servers of the present version is refused while any of them runs.
//
// Every call refuses, and leaves untouched, a database of another program or one that needs a newer
// tinyhop. It uses none of the database's pooled connections, as on SQLite those count as a server.
class Migrator {
 public:
  explicit Migrator(Database& database);
  Migrator(Database& database, std::vector<Migration> migrations);

  [[nodiscard]] const std::vector<Migration>& migrations() const { return migrations_; }

  // It may be older or newer than the last of `migrations`.
  Result<SchemaVersion> version();

  // Applies all that are pending or none, and returns them.
  Result<std::vector<Migration>> up();

  // Fails unless `migration` is the newest one applied.
  Result<void> down(const Migration& migration);

 private:
  // What to do to a schema. An empty `work` is nothing.
  struct Plan {
    SchemaChange::Excludes excludes = SchemaChange::Excludes::nobody;
    std::function<void(SchemaChange&)> work{};
  };

  enum class Outcome { done, overtaken, held_up };

  // Plans afresh whenever another process has changed the schema first.
  Result<void> change(const std::function<Result<Plan>(SchemaVersion)>& make_plan);
  Result<Outcome> attempt(SchemaVersion from, const Plan& plan);
  Result<SchemaVersion> inspect(Connection& sql) const;
  [[nodiscard]] Error explain(const Failure& failure) const;

  Driver& driver_;
  std::vector<Migration> migrations_;
};

}  // namespace tinyhop::db
