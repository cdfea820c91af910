#pragma once

#include <string_view>
#include <vector>

#include "infra/db/connection.hpp"

namespace tinyhop::db {

// A schema's version is the number of the last migration applied to it. A tinyhop's version, here,
// is the number of the last migration that it knows.
struct Migration {
  int version;
  std::string_view name;
  std::string_view up;
  std::string_view down;

  // The oldest tinyhop that can still run once this is applied. `up` states it in its first line,
  // as `-- oldest version: 2`. Without that line, none that is older than the migration can.
  [[nodiscard]] int oldest_version() const;
};

// From migrations/ENGINE/VERSION_NAME.up.sql and .down.sql, oldest first.
std::vector<Migration> embedded_migrations(Engine engine);

}  // namespace tinyhop::db
