#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "domain/base/log.hpp"
#include "infra/db/sqlite/index_guard.hpp"
#include "infra/db/sqlite/mapped_file.hpp"
#include "infra/db/sqlite/write_lock_wait.hpp"

namespace tinyhop::db {

// What a process's connections to one file share. Safe from any thread.
class SqliteFile {
 public:
  SqliteFile(std::string absolute_path, Log& events)
      : path(std::move(absolute_path)), log(events) {}

  // The flag of the connections that are open, or a new one if none is.
  sqlite::IndexGuard::Loss index_loss() {
    const std::scoped_lock lock(mutex_);
    sqlite::IndexGuard::Loss loss = index_loss_.lock();
    if (!loss) index_loss_ = loss = std::make_shared<std::atomic<bool>>();
    return loss;
  }

  const std::string path;
  Log& log;

  // Set by the first to meet damage. From then on they read what they can but write nothing, since
  // a write may spread the damage.
  std::atomic<bool> is_damaged = false;

  // A file that had a log, and whose header no longer says so, was emptied or overwritten. Read
  // through the old log it could give any answer, so it is not read at all.
  std::atomic<bool> has_log = false;
  std::atomic<bool> is_replaced = false;

  // Set when a write fails for want of space, until the log has given its own back.
  std::atomic<bool> needs_room = false;

  // How often readers have kept an overgrown log from being emptied.
  std::atomic<std::int64_t> blocked_checkpoints = 0;

  sqlite::SharedMapping mapping;
  sqlite::WriteLockWait write_lock_wait;

 private:
  std::mutex mutex_;  // Guards the flag's pointer.
  std::weak_ptr<std::atomic<bool>> index_loss_;
};

}  // namespace tinyhop::db
