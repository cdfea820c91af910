#include "infra/db/sqlite/sqlite_backup.hpp"

#include <sqlite3.h>

#include <memory>

#include "infra/db/sqlite/backup_mark.hpp"
#include "infra/db/sqlite/handle.hpp"
#include "infra/db/sqlite/sqlite_inspection.hpp"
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

  void attach_to(const sqlite::Handle& handle) {
    constexpr int instructions_between_checks = 1000;
    const auto must_stop = [](void* self) {
      return static_cast<CopyWatch*>(self)->may_go_on() ? 0 : 1;
    };
    sqlite3_progress_handler(handle.get(), instructions_between_checks, must_stop, this);
  }

  // Why the work has failed, if not for SQLite's own reason.
  [[nodiscard]] std::string cause_or(const std::string& reason) const {
    if (!room_) return room_.error().detail;
    return stop_.stop_requested() ? "interrupted" : reason;
  }

 private:
  std::filesystem::path copy_;
  std::stop_token stop_;
  system::Pacer pacer_;
  std::chrono::steady_clock::time_point next_look_;
  Result<void> room_;
};

bool execute(const sqlite::Handle& handle, const char* sql) {
  return sqlite3_exec(handle.get(), sql, nullptr, nullptr, nullptr) == SQLITE_OK;
}

// VACUUM leaves out free pages, and with them what was deleted.
Result<void> copy_rows(const std::filesystem::path& source, const std::filesystem::path& copy,
                       CopyWatch& watch) {
  const sqlite::Handle opened(source);
  const auto failure = [&] { return Error{Fault::unavailable, sqlite3_errmsg(opened.get())}; };
  const bool has_log = opened.is_open() && execute(opened, "SELECT 1 FROM sqlite_schema LIMIT 1");
  if (!has_log || !watch.may_go_on()) return failure();

  const sqlite::BackupMark mark(opened);
  watch.attach_to(opened);
  const std::unique_ptr<char, decltype(&sqlite3_free)> vacuum(
      sqlite3_mprintf("VACUUM INTO %Q", copy.c_str()), sqlite3_free);
  const bool is_copied = execute(opened, vacuum.get());
  if (opened.has_lost_its_index())
    return Error{Fault::unavailable, "the -shm file could not be read"};
  if (!is_copied) return failure();
  return {};
}

// VACUUM copies a damaged value as it is, so the copy gets the check that a restore will make. The
// time goes in the header's spare number, as minutes since 1970.
Result<void> check_and_date(const std::filesystem::path& copy, Instant now, CopyWatch& watch) {
  const auto minutes = std::chrono::floor<std::chrono::minutes>(now).time_since_epoch().count();
  const std::string dating =
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = " +
      std::to_string(minutes);
  const sqlite::Handle made(copy);
  if (!made.is_open() || !execute(made, dating.c_str()))
    return Error{Fault::unavailable, sqlite3_errmsg(made.get())};
  watch.attach_to(made);
  return check_whole(made).in("it is damaged");
}

}  // namespace

Result<void> back_up_sqlite(const std::filesystem::path& source, const std::filesystem::path& copy,
                            Instant now, const std::stop_token& stop) {
  CopyWatch watch(copy, stop);
  Result<void> outcome = copy_rows(source, copy, watch);
  if (outcome) outcome = check_and_date(copy, now, watch);
  if (outcome) return {};
  return Error{Fault::unavailable, "no backup was made of " + source.string() + ": " +
                                       watch.cause_or(outcome.error().message())};
}

std::optional<Instant> time_of_backup(Connection& sql) {
  if (sql.engine() != Engine::sqlite) return std::nullopt;
  const auto minutes = sql.one("PRAGMA user_version", {}, first_column<std::int64_t>).value_or(0);
  if (minutes <= 0) return std::nullopt;
  return Instant(std::chrono::minutes(minutes));
}

}  // namespace tinyhop::db
