#include "infra/db/sqlite/sqlite_inspection.hpp"

#include <sqlite3.h>

#include "infra/text/one_line.hpp"

namespace tinyhop::db {
namespace {

constexpr std::uintmax_t largest_file_read_whole = 8 << 20;

std::uintmax_t size_or_zero(const std::filesystem::path& path) {
  std::error_code missing;
  const std::uintmax_t size = file_size(path, missing);
  return missing ? 0 : size;
}

// Any statement checks the header, the file's length and the schema.
// The check takes no limit on its findings, which newer versions would read as the name of a table.
bool finds_damage(sqlite3* handle, bool reads_every_page) {
  const auto stop_at_a_row = [](void* /*context*/, int /*count*/, char** /*values*/,
                                char** /*names*/) { return 1; };
  const int status =
      sqlite3_exec(handle,
                   reads_every_page ? "SELECT 1 FROM pragma_quick_check WHERE quick_check <> 'ok'"
                                    : "SELECT 1 FROM sqlite_schema LIMIT 0",
                   stop_at_a_row, nullptr, nullptr);
  return status == SQLITE_ABORT || status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
}

}  // namespace

Result<void> inspect_sqlite(const std::filesystem::path& path) {
  sqlite::Handle opened(path);
  sqlite3* handle = opened.get();
  if (!opened.is_open()) {
    return Error{Fault::unavailable,
                 "cannot open " + path.string() + ": " + sqlite3_errmsg(handle)};
  }
  // SQLite would apply the old log to a restored backup, and delete the log of an emptied file.
  const std::string log = sqlite3_filename_wal(sqlite3_db_filename(handle, "main"));
  const std::uintmax_t log_size = size_or_zero(log);
  if (log_size > 0 && !opened.header_expects_log()) {
    return Error{Fault::conflict, path.string() + " is damaged or was replaced, as " + log +
                                      " does not belong to it; both were left untouched. If you " +
                                      "replaced it, move the -wal and -shm files away"};
  }
  // A lock that another process has is no sign of damage, and no reason to wait.
  sqlite3_busy_handler(handle, nullptr, nullptr);
  if (!finds_damage(handle, size_or_zero(path) + log_size <= largest_file_read_whole)) return {};
  opened.leave_untouched();
  return Error{Fault::unavailable, path.string() + " is damaged or is not an SQLite database; " +
                                       "it was left untouched. Restore a backup"};
}

Result<void> check_whole(const sqlite::Handle& database) {
  const auto keep_first = [](void* finding, int /*count*/, char** values, char** /*names*/) {
    *static_cast<std::string*>(finding) = values[0];
    return 1;
  };
  std::string finding;
  sqlite3_exec(database.get(), "PRAGMA quick_check(1)", keep_first, &finding, nullptr);
  if (finding == "ok") return {};
  return Error{Fault::unreadable,
               text::one_line(finding.empty() ? sqlite3_errmsg(database.get()) : finding, 200)};
}

}  // namespace tinyhop::db
