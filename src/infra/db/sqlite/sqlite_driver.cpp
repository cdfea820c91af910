#include "infra/db/sqlite/sqlite_driver.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "infra/db/sqlite/sqlite_connection.hpp"
#include "infra/db/sqlite/sqlite_inspection.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::db {
namespace {

class SqliteDriver final : public Driver {
 public:
  SqliteDriver(const std::filesystem::path& path, Log& log)
      : file_(std::filesystem::absolute(path).lexically_normal(), log) {
    // Counting memory takes a global lock in every allocation. Only the first call has an effect.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  }

  [[nodiscard]] Engine engine() const override { return Engine::sqlite; }
  [[nodiscard]] std::string location() const override { return file_.path; }

  [[nodiscard]] std::size_t capacity(Use use) const override {
    return use == Use::writing ? 1 : 32;
  }

  void limit_lock_waits(const LockLimits& limits) override {
    file_.write_lock_wait.set_limits(limits);
  }

  void measure(telemetry::Snapshot& snapshot) const override {
    using telemetry::Metric;
    constexpr Metric blocked{"tinyhop.sqlite.blocked_checkpoints", Metric::Kind::counter,
                             "{checkpoint}", "Times that a long read left the log to grow."};
    constexpr Metric damaged{"tinyhop.sqlite.damaged", Metric::Kind::gauge, "{file}",
                             "1 once damage has shown, and writes are refused."};
    snapshot.add(blocked, file_.blocked_checkpoints.load());
    snapshot.add(damaged, file_.is_damaged ? 1 : 0);
  }

  std::unique_ptr<Connection> connect(Use use) override { return connect_sqlite(file_, use); }

 private:
  SqliteFile file_;
};

}  // namespace

Result<std::unique_ptr<Driver>> open_sqlite(const std::filesystem::path& path, Log& log) {
  std::error_code error;
  if (!std::filesystem::exists(path, error) && !error) {
    return Error{Fault::not_found,
                 "there is no database at " + std::filesystem::absolute(path).string()};
  }
  auto driver = std::make_unique<SqliteDriver>(path, log);
  TRY(inspect_sqlite(driver->location()));
  return driver;
}

// SQLite would create the file readable by all. Its log and index take the mode of this file.
Result<void> create_sqlite(const std::filesystem::path& path) {
  if (mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 || errno == EEXIST) return {};
  const std::string cause = std::generic_category().message(errno);
  return Error{Fault::unavailable, "cannot create a database at " + path.string() + ": " + cause};
}

}  // namespace tinyhop::db
