#include <fmt/core.h>

#include "app/commands/command.hpp"
#include "app/wiring/core.hpp"
#include "infra/db/schema/migrator.hpp"
#include "infra/db/sqlite/sqlite_backup.hpp"
#include "infra/system/new_file.hpp"
#include "infra/system/process.hpp"

namespace tinyhop::app {
namespace {

Result<void> back_up(const Invocation& call) {
  const system::StopSignals stop_signals;
  const std::filesystem::path file = call.text("FILE");
  if (!file.has_filename() || file == "-") {
    return Error{Fault::invalid, "must be the name of a new file", "FILE"};
  }
  auto driver = TRY(db::open_driver(call.settings.database.url, db::IfMissing::fail, call.log));
  if (driver->engine() != db::Engine::sqlite) {
    return Error{Fault::invalid,
                 "this command is for SQLite; back up PostgreSQL with "
                 "`pg_dump --format=custom --file=FILE DATABASE_URL`"};
  }
  // Checked but not migrated, as a backup taken before an upgrade must suit the old version.
  Core core(call.settings, call.log, std::move(driver));
  TRY(db::Migrator(core.database).version());

  const std::string source = core.database.driver().location();
  TRY(system::write_new_file(file, [&](const std::filesystem::path& draft) {
    return db::back_up_sqlite(source, draft, [&] { return stop_signals.arrived(); });
  }));
  fmt::print("Backed up {} to {} ({} bytes).\n", source, file.string(), file_size(file));
  return {};
}

}  // namespace

Commands backup_commands() {
  return {{"backup",
           "Write a consistent copy of the SQLite database, even while it is in use",
           {{"FILE", "The copy, which must not exist yet"}},
           back_up}};
}

}  // namespace tinyhop::app
