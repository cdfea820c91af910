#include "infra/db/open.hpp"

#include "infra/db/postgres/postgres_driver.hpp"
#include "infra/db/schema/migrator.hpp"
#include "infra/db/sqlite/sqlite_driver.hpp"

namespace tinyhop::db {
namespace {

Error missing(const std::string& what) {
  return {Fault::not_found, what + "; check database.url, or make one with `tinyhop migrate up`"};
}

Result<std::unique_ptr<Driver>> open_file(const std::filesystem::path& path, IfMissing if_missing,
                                          Log& log) {
  auto driver = open_sqlite(path, log);
  if (!driver.is(Fault::not_found)) return driver;
  if (if_missing == IfMissing::fail) return missing(driver.error().detail);
  TRY(create_sqlite(path));
  auto created = TRY(open_sqlite(path, log));
  log.info("created a new database", {{"path", created->location()}});
  return created;
}

Result<void> require_tables(Driver& driver) {
  try {
    if (!table_names(*driver.connect(Driver::Use::reading)).empty()) return {};
    return missing("there is no database of tinyhop's in " + driver.location());
  } catch (const Failure& failure) {
    return Error{Fault::unavailable, "cannot read " + driver.location() + ": " + failure.what()};
  }
}

}  // namespace

Result<std::unique_ptr<Driver>> open_driver(std::string_view url, IfMissing if_missing, Log& log,
                                            const ServerLimits& limits) {
  if (url.starts_with("postgresql://") || url.starts_with("postgres://")) {
    auto driver = TRY(open_postgres(url, limits, log));
    if (if_missing == IfMissing::fail) TRY(require_tables(*driver));
    return driver;
  }
  constexpr std::string_view sqlite_scheme = "sqlite:";
  if (!url.starts_with(sqlite_scheme) || url == sqlite_scheme || url == "sqlite::memory:") {
    return Error{Fault::invalid, "must be sqlite:FILE or a postgresql:// URL", "database.url"};
  }
  return open_file(url.substr(sqlite_scheme.size()), if_missing, log);
}

}  // namespace tinyhop::db
