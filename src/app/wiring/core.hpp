#pragma once

#include <memory>

#include "app/settings/settings.hpp"
#include "domain/base/changes.hpp"
#include "domain/url/target.hpp"
#include "infra/crypto/sodium.hpp"
#include "infra/db/database.hpp"
#include "infra/db/open.hpp"
#include "infra/db/repos/db_counter_repo.hpp"
#include "infra/db/repos/db_secret_repo.hpp"
#include "infra/db/repos/webhook/webhook_outbox.hpp"
#include "infra/system/system_clock.hpp"
#include "infra/text/library_unicode.hpp"

namespace tinyhop::app {

class Redis;

// What every feature is wired from: the ports and the open database.
struct Core {
  // For a command. It may create a database, but never migrates one: it refuses a schema that it
  // cannot run on. A command is an operator's, so it works through the admin role if there is one.
  static Result<std::unique_ptr<Core>> open(const Settings& settings, Log& log,
                                            db::IfMissing if_missing = db::IfMissing::fail);

  // Opens `database.url` and brings it up to date. The admin role and the replicas go beside it.
  static Result<std::unique_ptr<Core>> open_to_serve(const Settings& settings, Log& log);

  static Result<std::unique_ptr<Core>> open_unmigrated(const Settings& settings, Log& log,
                                                       std::string_view url,
                                                       db::IfMissing if_missing);

  Core(const Settings& given_settings, Log& given_log, std::unique_ptr<db::Driver> driver)
      : settings(given_settings),
        log(given_log),
        database(std::move(driver), changes, clock, log) {}

  const Settings& settings;
  Log& log;
  system::SystemClock clock;
  crypto::SodiumRandom random;
  crypto::SodiumHasher hasher;
  text::LibraryUnicode unicode;
  url::TargetParser targets{unicode, settings.links.allowed_schemes};
  ChangeHub changes;
  db::Database database;
  std::vector<std::unique_ptr<db::Database>> replicas;
  db::DbCounterRepo counters{database};
  db::DbSecretRepo secrets{database, random};
  Redis* redis = nullptr;  // Set by a server that has one, before it wires the features.
  db::WebhookOutbox outbox{database, clock};
};

}  // namespace tinyhop::app
