#include "infra/db/sqlite/sqlite_driver.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "infra/db/sqlite/sqlite_connection.hpp"
#include "infra/db/sqlite/sqlite_inspection.hpp"

namespace tinyhop::db {
namespace {

class SqliteDriver final : public Driver {
 public:
  explicit SqliteDriver(const std::filesystem::path& path)
      : file_{std::filesystem::absolute(path).lexically_normal()} {
    // Counting memory takes a global lock in every allocation. Only the first call has an effect.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  }

  [[nodiscard]] Engine engine() const override { return Engine::sqlite; }
  [[nodiscard]] std::string location() const override { return file_.path; }

  [[nodiscard]] std::size_t capacity(Use use) const override {
    return use == Use::writing ? 1 : 32;
  }

  std::unique_ptr<Connection> connect(Use use) override { return connect_sqlite(file_, use); }

 private:
  SqliteFile file_;
};

}  // namespace

Result<std::unique_ptr<Driver>> open_sqlite(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error) && !error) {
    return Error{Fault::not_found,
                 "there is no database at " + std::filesystem::absolute(path).string()};
  }
  auto driver = std::make_unique<SqliteDriver>(path);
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
