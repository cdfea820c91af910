#include "infra/db/sqlite/sqlite_backup.hpp"

#include <sqlite3.h>

#include <memory>

#include "infra/db/sqlite/backup_mark.hpp"
#include "infra/db/sqlite/handle.hpp"
#include "infra/system/disk.hpp"
#include "infra/system/pacer.hpp"

namespace tinyhop::db {
namespace {

// Is asked now and then whether the copying may go on.
class CopyWatch {
 public:
  CopyWatch(std::filesystem::path copy, std::stop_token stop)
      : copy_(std::move(copy)), stop_(std::move(stop)) {}

  bool may_go_on() {
    constexpr std::chrono::milliseconds between_looks(1);
    pacer_.rest();
    const auto now = std::chrono::steady_clock::now();
    if (now >= next_look_) {
      room_ = system::check_spare_room(copy_);
      next_look_ = now + between_looks;
    }
    return room_ && !stop_.stop_requested();
  }

  [[nodiscard]] const Result<void>& room() const { return room_; }

 private:
  std::filesystem::path copy_;
  std::stop_token stop_;
  system::Pacer pacer_;
  std::chrono::steady_clock::time_point next_look_;
  Result<void> room_;
};

int execute(const sqlite::Handle& handle, const char* sql) {
  return sqlite3_exec(handle.get(), sql, nullptr, nullptr, nullptr);
}

// VACUUM reads every row and index entry, so a damaged file fails here and not at the restore. It
// also leaves out free pages, and with them what was deleted.
int vacuum_into(const sqlite::Handle& source, const std::filesystem::path& copy, CopyWatch& watch) {
  constexpr int instructions_between_checks = 1000;
  const int status = execute(source, "SELECT 1 FROM sqlite_schema LIMIT 1");  // Opens the log.
  if (status != SQLITE_OK) return status;
  if (!watch.may_go_on()) return SQLITE_INTERRUPT;
  const sqlite::BackupMark mark(source);
  sqlite3_progress_handler(
      source.get(), instructions_between_checks,
      [](void* context) { return static_cast<CopyWatch*>(context)->may_go_on() ? 0 : 1; }, &watch);
  const std::unique_ptr<char, decltype(&sqlite3_free)> vacuum(
      sqlite3_mprintf("VACUUM INTO %Q", copy.c_str()), sqlite3_free);
  return execute(source, vacuum.get());
}

// In the header's spare number, as minutes since 1970.
Result<void> note_time(const std::filesystem::path& copy, Instant now) {
  const auto minutes = std::chrono::floor<std::chrono::minutes>(now).time_since_epoch();
  const std::string sql =
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
      "PRAGMA user_version = " +
      std::to_string(minutes.count());
  const sqlite::Handle made(copy);
  if (made.is_open() && execute(made, sql.c_str()) == SQLITE_OK) return {};
  return Error{Fault::unavailable,
               std::string("no backup was made: ") + sqlite3_errmsg(made.get())};
}

}  // namespace

Result<void> back_up_sqlite(const std::filesystem::path& source, const std::filesystem::path& copy,
                            Instant now, const std::stop_token& stop) {
  CopyWatch watch(copy, stop);
  const sqlite::Handle opened(source);
  const int status = opened.is_open() ? vacuum_into(opened, copy, watch) : SQLITE_CANTOPEN;
  if (opened.has_lost_its_index()) {
    return Error{Fault::unavailable, "no backup was made, as the -shm file could not be read"};
  }
  if (status == SQLITE_OK) return note_time(copy, now);
  std::string cause = stop.stop_requested() ? "interrupted" : sqlite3_errmsg(opened.get());
  if (!watch.room()) cause = watch.room().error().detail;
  return Error{Fault::unavailable, "no backup was made of " + source.string() + ": " + cause};
}

std::optional<Instant> time_of_backup(Connection& sql) {
  if (sql.engine() != Engine::sqlite) return std::nullopt;
  const auto minutes = sql.one("PRAGMA user_version", {}, first_column<std::int64_t>).value_or(0);
  if (minutes <= 0) return std::nullopt;
  return Instant(std::chrono::minutes(minutes));
}

}  // namespace tinyhop::db
