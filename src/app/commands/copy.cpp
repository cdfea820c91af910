#include "infra/db/copy.hpp"

#include <fmt/core.h>

#include "app/commands/command.hpp"
#include "app/wiring/core.hpp"
#include "infra/db/schema/migrator.hpp"

namespace tinyhop::app {
namespace {

// A line for each table, and one a second while a table lasts.
auto copy_reporter(const Clock& clock) {
  return [&clock, reported = clock.tick()](const db::CopyProgress& progress) mutable {
    if (!progress.is_verified && clock.tick() - reported < std::chrono::seconds(1)) return;
    reported = clock.tick();
    fmt::print(stderr, "{}: {} of {} rows{}\n", progress.table, progress.rows, progress.total,
               progress.is_verified ? ", verified" : "");
  };
}

Result<void> copy_to_postgres(const Invocation& call) {
  const std::string url = call.text("--to");
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    return Error{Fault::invalid, "must be given, as a postgresql:// URL", "--to"};
  }
  const auto core = TRY(Core::open(call.settings, call.log));
  db::Driver& source = core->database.driver();
  if (source.engine() != db::Engine::sqlite) {
    return Error{Fault::invalid, "must name the SQLite database to copy from", "database.url"};
  }
  auto driver = TRY(db::open_driver(url, db::IfMissing::create, call.log).in("--to"));
  db::Database target(std::move(driver), core->changes, core->clock, call.log);
  TRY(db::Migrator(target).up());

  const auto rows = TRY(db::copy_database(source, target.driver(), copy_reporter(core->clock)));
  fmt::print("Copied {} rows to {}, and verified them. Point database.url at it.\n", rows,
             target.driver().location());
  return {};
}

}  // namespace

Commands copy_commands() {
  return {{"copy",
           "Copy everything from SQLite to an empty PostgreSQL database, and verify it",
           {{"--to", "The PostgreSQL database", "DATABASE_URL"}},
           copy_to_postgres}};
}

}  // namespace tinyhop::app
