#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "app/commands/command.hpp"
#include "app/wiring/core.hpp"
#include "domain/base/ascii.hpp"
#include "infra/db/schema/migrator.hpp"

namespace tinyhop::app {
namespace {

using MigrationStep = Result<void> (*)(const Invocation&, db::Migrator&);

// Opens the database whatever its version, which other commands would refuse.
auto with_migrator(db::IfMissing if_missing, MigrationStep step) {
  return [=](const Invocation& invocation) -> Result<void> {
    const Settings& settings = invocation.settings;
    const auto core =
        TRY(Core::open_unmigrated(settings, invocation.log, settings.database.url, if_missing));
    db::Migrator migrator(core->database);
    return step(invocation, migrator);
  };
}

Result<void> migrate_up(const Invocation& /*invocation*/, db::Migrator& migrator) {
  const std::vector<db::Migration> applied = TRY(migrator.up());
  for (const db::Migration& migration : applied) {
    fmt::print("Applied {} ({}).\n", migration.version, migration.name);
  }
  if (applied.empty()) fmt::print("The database is up to date.\n");
  return {};
}

Result<void> confirm_loss(const db::Migration& migration) {
  const std::string warning = fmt::format("undoing migration {} ({}) drops its data for good",
                                          migration.version, migration.name);
  if (isatty(STDIN_FILENO) == 0) return Error{Fault::conflict, warning + "; add --yes to go on"};
  std::cerr << "Careful: " << warning << ". Type yes to go on: ";
  std::string answer;
  std::getline(std::cin, answer);
  if (ascii::equal_ignoring_case(ascii::trim(answer), "yes")) return {};
  return Error{Fault::conflict, "nothing was dropped"};
}

Result<void> migrate_down(const Invocation& invocation, db::Migrator& migrator) {
  const db::SchemaVersion schema = TRY(migrator.version());
  const int current = schema.current;
  if (current == 0) return Error{Fault::conflict, "no migration has been applied"};
  const auto found = std::ranges::find(migrator.migrations(), current, &db::Migration::version);
  if (found == migrator.migrations().end()) {
    return Error{Fault::conflict, fmt::format("only a newer tinyhop can undo version {}", current)};
  }
  const db::Migration& newest = *found;
  if (!invocation.has("--yes")) TRY(confirm_loss(newest));
  TRY(migrator.down(newest));
  fmt::print("Undid {} ({}).\n", newest.version, newest.name);
  return {};
}

Result<void> migrate_status(const Invocation& invocation, db::Migrator& migrator) {
  const db::SchemaVersion schema = TRY(migrator.version());
  boost::json::array json;
  const auto show = [&](int version, std::string_view name, int oldest) {
    const bool applied = version <= schema.current;
    json.push_back(
        {{"version", version}, {"name", name}, {"applied", applied}, {"oldest_version", oldest}});
    if (invocation.has("--json")) return;
    fmt::print("{:>4}  {:<11} {}  {}\n", version, name, applied ? "applied" : "pending",
               oldest < version ? fmt::format("admits version {} and later", oldest)
                                : "admits no older version");
  };
  for (const db::Migration& migration : migrator.migrations()) {
    show(migration.version, migration.name, migration.oldest_version());
  }
  if (schema.current > db::known_version()) show(schema.current, "(unknown)", schema.oldest);
  if (invocation.has("--json")) fmt::print("{}\n", boost::json::serialize(json));
  return {};
}

}  // namespace

Commands migrate_commands() {
  using enum db::IfMissing;
  return {
      {"migrate", "Show or change the version of the database's schema"},
      {"migrate up",
       "Create the database or bring it up to date",
       {},
       with_migrator(create, migrate_up)},
      {"migrate down",
       "Undo the newest migration, dropping its data",
       {{"--yes", "Do not ask first"}},
       with_migrator(fail, migrate_down)},
      {"migrate status", "List the migrations", {json_flag}, with_migrator(fail, migrate_status)},
  };
}

}  // namespace tinyhop::app
