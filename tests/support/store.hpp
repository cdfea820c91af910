#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "infra/db/change_feed.hpp"
#include "infra/db/database.hpp"
#include "infra/db/open.hpp"
#include "infra/db/schema/migrator.hpp"
#include "support/fakes.hpp"
#include "support/results.hpp"

namespace tinyhop::testing {

// An empty database that lasts for one test. It is on the PostgreSQL server at TEST_POSTGRES_URL if
// that is set, as tests/e2e/postgres.py does for the command that it runs, and else an SQLite file.
class Scratch {
 public:
  explicit Scratch(db::Engine engine = engine_under_test())
      : folder_(std::filesystem::temp_directory_path() / "tinyhop-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    url_ = "sqlite:" + folder_ + "/test.db";
    if (engine == db::Engine::sqlite) return;
    url_ = std::string(server_url()) + "/" + name();
    server_ =
        must(db::open_driver(std::string(server_url()) + "/postgres", db::IfMissing::create, log_));
    on_server("CREATE DATABASE \"" + name() + '"');
  }

  Scratch(const Scratch&) = delete;

  ~Scratch() {
    if (server_) on_server("DROP DATABASE \"" + name() + "\" WITH (FORCE)");
    std::filesystem::remove_all(folder_);
  }

  static db::Engine engine_under_test() {
    return server_url() == nullptr ? db::Engine::sqlite : db::Engine::postgres;
  }

  [[nodiscard]] std::string url() const { return url_; }

 private:
  static const char* server_url() { return secure_getenv("TEST_POSTGRES_URL"); }

  [[nodiscard]] std::string name() const { return std::filesystem::path(folder_).filename(); }

  void on_server(const std::string& command) {
    server_->connect(db::Driver::Use::maintenance)->run_script(command);
  }

  std::string folder_;
  std::string url_;
  RecordingLog log_;
  std::unique_ptr<db::Driver> server_;
};

// One process's view of a database, migrated. Make a second to play another instance.
struct Instance {
  Instance(const Scratch& scratch, const Clock& clock)
      : database(must(db::open_driver(scratch.url(), db::IfMissing::create, log)), changes, clock,
                 log) {
    must(db::Migrator(database).up());
    must(database.feed().skip_to_end());
  }

  RecordingLog log;
  ChangeHub changes;
  db::Database database;
};

// The fixture of the contract suite, which holds for every engine.
class StoreTest : public ::testing::Test {
 protected:
  FakeClock clock;
  Scratch scratch;
  Instance instance{scratch, clock};
  db::Database& database = instance.database;
};

}  // namespace tinyhop::testing
