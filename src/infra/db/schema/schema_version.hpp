#pragma once

#include <string>

#include "domain/base/result.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db {

// Where a database stands, by its table `tinyhop_migrations`.
struct SchemaVersion {
  // The table must exist.
  static SchemaVersion read(Connection& sql);

  // Fails with `conflict`, and says why, unless a tinyhop of version `known` can run on it.
  [[nodiscard]] Result<void> admit(int known) const;

  bool operator==(const SchemaVersion&) const = default;

  int current = 0;  // 0 before the first migration.
  int oldest = 0;   // The oldest tinyhop that can run on it.
};

// The number of the last migration that this tinyhop knows.
int known_version();

// Fails the write in progress, at its commit at the latest, unless this tinyhop can run on the
// schema. No migration can change that answer before the write ends.
void guard_schema(Connection& sql);

}  // namespace tinyhop::db
