#include "app/wiring/core.hpp"

#include "infra/db/change_feed.hpp"
#include "infra/db/postgres/postgres_driver.hpp"
#include "infra/db/schema/migrator.hpp"

namespace tinyhop::app {
namespace {

db::ServerLimits server_limits(const Settings::Database& settings) {
  return {settings.pool_size, settings.connect_timeout, settings.statement_timeout};
}

Result<void> bring_up_to_date(Core& core) {
  const auto applied = TRY(db::Migrator(core.database).up());
  if (!applied.empty())
    core.log.info("migrated the database", {{"version", applied.back().version}});
  return {};
}

Result<std::unique_ptr<Core>> following_changes(std::unique_ptr<Core> core) {
  TRY(core->database.feed().skip_to_end());
  core->changes.subscribe(core->outbox);
  TRY(core->outbox.reload());
  return core;
}

std::unique_ptr<db::Database> database_beside(Core& core, std::unique_ptr<db::Driver> driver) {
  return std::make_unique<db::Database>(std::move(driver), core.changes, core.clock, core.log);
}

Result<std::unique_ptr<db::Database>> open_admin_role(Core& core) {
  db::ServerLimits limits = server_limits(core.settings.database);
  limits.pool_size = 2;  // It only writes, and seldom.
  auto driver =
      TRY(db::open_driver(core.settings.database.admin_url, db::IfMissing::fail, core.log, limits));
  auto admin = database_beside(core, std::move(driver));
  const std::string identity = TRY(core.secrets.secret("identity"));
  const std::string admins_identity = TRY(db::DbSecretRepo(*admin, core.random).secret("identity"));
  if (admins_identity != identity) {
    return Error{Fault::invalid, "must name the same database as database.url"};
  }
  return admin;
}

}  // namespace

Result<std::unique_ptr<Core>> Core::open_unmigrated(const Settings& settings, Log& log,
                                                    std::string_view url,
                                                    db::IfMissing if_missing) {
  auto driver = TRY(db::open_driver(url, if_missing, log, server_limits(settings.database)));
  return std::make_unique<Core>(settings, log, std::move(driver));
}

Result<std::unique_ptr<Core>> Core::open(const Settings& settings, Log& log,
                                         db::IfMissing if_missing) {
  const Settings::Database& database = settings.database;
  const std::string& url = database.admin_url.empty() ? database.url : database.admin_url;
  auto core = TRY(open_unmigrated(settings, log, url, if_missing));
  const db::SchemaVersion schema = TRY(db::Migrator(core->database).version());
  const bool creates = schema.current == 0 && if_missing == db::IfMissing::create;
  TRY(creates ? bring_up_to_date(*core) : schema.admit(db::known_version()));
  return following_changes(std::move(core));
}

Result<std::unique_ptr<Core>> Core::open_to_serve(const Settings& settings, Log& log) {
  const Settings::Database& database = settings.database;
  auto core = TRY(open_unmigrated(settings, log, database.url, db::IfMissing::create));
  TRY(bring_up_to_date(*core));
  core = TRY(following_changes(std::move(core)));
  if (!database.admin_url.empty()) {
    core->database.set_admin(TRY(open_admin_role(*core).in("database.admin_url")));
  }
  for (const std::string& url : database.replicas) {
    auto driver =
        TRY(db::open_postgres_replica(url, server_limits(database), log).in("database.replicas"));
    core->replicas.push_back(database_beside(*core, std::move(driver)));
  }
  return core;
}

}  // namespace tinyhop::app
