#pragma once

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <cerrno>

#include "infra/db/sqlite/handle.hpp"
#include "infra/system/descriptor.hpp"

namespace tinyhop::db::sqlite {

// Tells every process, for as long as it lives, that a backup is reading the database. It is a lock
// on the log's file. SQLite has none there, so closing that file drops none of its own.
class BackupMark {
 public:
  // The connection must have its log open.
  explicit BackupMark(const Handle& handle) : log_(open_log(handle)) { flock(log_.get(), LOCK_SH); }

  static bool is_set(const Handle& handle) {
    const system::Descriptor log = open_log(handle);
    return flock(log.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  }

 private:
  static system::Descriptor open_log(const Handle& handle) {
    const char* path = sqlite3_filename_wal(sqlite3_db_filename(handle.get(), "main"));
    return system::Descriptor(open(path, O_RDONLY | O_CLOEXEC));
  }

  system::Descriptor log_;
};

}  // namespace tinyhop::db::sqlite
