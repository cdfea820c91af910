#include "infra/db/sqlite/log_trimmer.hpp"

#include <sys/statvfs.h>

#include <algorithm>
#include <string>

#include "infra/db/sqlite/backup_mark.hpp"

namespace tinyhop::db::sqlite {

// SQLite cuts the file to that limit when it starts the log anew, so a longer file is a longer log.
LogTrimmer::LogTrimmer(Handle& handle, SqliteFile& file) : handle_(handle), file_(file) {
  sqlite3_wal_autocheckpoint(handle.get(), 0);
  const std::string limit = "PRAGMA journal_size_limit = " + std::to_string(longest_log);
  sqlite3_exec(handle.get(), limit.c_str(), nullptr, nullptr, nullptr);
}

void LogTrimmer::trim_if_due() {
  const std::int64_t size = log_size();
  const std::int64_t limit = file_.needs_room ? 0 : limit_for(size);
  if (size <= limit) return;
  const Steady::time_point start = Steady::now();
  const bool waits = size > size_to_wait_at_ && !BackupMark::is_set(handle_);
  if (!waits && start < next_try_) return;

  bool has_met_readers = false;
  const auto patience = [&] {
    has_met_readers = true;
    return waits && Steady::now() < start + patience_ && !file_.write_lock_wait.is_past_deadline();
  };
  // Writing over a file's old blocks is quicker than growing it, so they are kept if there is room.
  const int mode = limit < longest_log ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_RESTART;
  const int status = handle_.with_patience(patience, [&] {
    return sqlite3_wal_checkpoint_v2(handle_.get(), "main", mode, nullptr, nullptr);
  });

  if (status == SQLITE_OK) {
    file_.needs_room = false;
    size_to_wait_at_ = 0;
    patience_ = first_patience;
  } else if (status != SQLITE_BUSY || has_met_readers) {
    next_try_ = Steady::now() + std::chrono::milliseconds(250);
    if (waits) back_off(size);
    if (waits && status == SQLITE_BUSY) {
      ++file_.blocked_checkpoints;
      file_.log.warn("a long read keeps the database's log from being emptied", {{"bytes", size}});
    }
  }
}

void LogTrimmer::back_off(std::int64_t size) {
  constexpr std::chrono::seconds most_patience(4);
  size_to_wait_at_ = 2 * size;
  patience_ = std::min(2 * patience_, most_patience);
}

std::int64_t LogTrimmer::log_size() const {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_JOURNAL_POINTER,
                       static_cast<void*>(&log));
  sqlite3_int64 size = 0;
  return log->pMethods->xFileSize(log, &size) == SQLITE_OK ? size : 0;
}

// A checkpoint may grow the database by the size of the log, so the log must leave room for that.
std::int64_t LogTrimmer::limit_for(std::int64_t size) const {
  struct statvfs disk{};
  if (statvfs(file_.path.c_str(), &disk) != 0 || disk.f_blocks == 0) return longest_log;
  const auto room = size + static_cast<std::int64_t>(disk.f_bavail * disk.f_frsize);
  return std::min(longest_log, room / 4);
}

}  // namespace tinyhop::db::sqlite
