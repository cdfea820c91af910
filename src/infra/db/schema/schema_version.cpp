#include "infra/db/schema/schema_version.hpp"

#include <fmt/core.h>

#include "infra/db/schema/migration.hpp"

namespace tinyhop::db {

SchemaVersion SchemaVersion::read(Connection& sql) {
  const auto highest = [&](std::string_view query) {
    return sql.one(query, {}, first_column<int>).value();
  };
  const int current = highest("SELECT max(version) FROM tinyhop_migrations");
  if (current < 2) return {current, current};  // The other column comes with migration 2.
  return {current,
          highest("SELECT max(coalesce(oldest_version, version)) FROM tinyhop_migrations")};
}

Result<void> SchemaVersion::admit(int known) const {
  if (known < oldest) {
    return Error{Fault::conflict,
                 fmt::format("the database comes from a newer tinyhop: its schema needs one that "
                             "knows version {}, and this one knows {}",
                             oldest, known)};
  }
  if (current < known) {
    return Error{Fault::conflict,
                 fmt::format("the database's schema is version {}, and this tinyhop needs {}; "
                             "`tinyhop migrate up` or `tinyhop serve` brings it up to date",
                             current, known)};
  }
  return {};
}

int known_version() {
  static const int known = embedded_migrations(Engine::sqlite).back().version;
  return known;
}

void guard_schema(Connection& sql) {
  if (sql.engine() == Engine::postgres) {
    // The server makes the test, so that it can travel with the commit.
    sql.queue("SELECT tinyhop_admit($1)", {known_version()});
  } else if (const Result<void> admitted = SchemaVersion::read(sql).admit(known_version());
             !admitted) {
    throw Failure(Failure::Kind::unavailable, admitted.error().detail);
  }
}

}  // namespace tinyhop::db
