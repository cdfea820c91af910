#include "infra/db/sqlite/gathered_log.hpp"

#include "infra/db/sqlite/checkpoint_guard.hpp"

namespace tinyhop::db::sqlite {

template <auto Method, class... Arguments>
int GatheredLog::after_flush(sqlite3_file* file, Arguments... arguments) {
  GatheredLog& self = File::state_of(file);
  const int status = self.flush();
  return status != SQLITE_OK ? status : (self.log_.real->*Method)(file, arguments...);
}

GatheredLog::GatheredLog(sqlite3* handle)
    : log_(handle, SQLITE_FCNTL_JOURNAL_POINTER, *this),
      database_(handle, SQLITE_FCNTL_FILE_POINTER, *this) {
  log_.xWrite = [](sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
    const std::string_view bytes(static_cast<const char*>(data), static_cast<std::size_t>(size));
    return File::state_of(file).write(bytes, offset);
  };
  log_.xRead = after_flush<&sqlite3_io_methods::xRead>;
  log_.xSync = after_flush<&sqlite3_io_methods::xSync>;
  log_.xFileSize = after_flush<&sqlite3_io_methods::xFileSize>;
  log_.xTruncate = after_flush<&sqlite3_io_methods::xTruncate>;

  // A commit is published across a barrier.
  database_.xShmBarrier = [](sqlite3_file* file) {
    GatheredLog& self = File::state_of(file);
    self.flush();
    self.database_.real->xShmBarrier(file);
  };
  // What is pending at an unlock was rolled back, and its place is now the next writer's.
  database_.xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
    GatheredLog& self = File::state_of(file);
    if (first == CheckpointGuard::write_lock) self.pending_.clear();
    return self.database_.real->xShmLock(file, first, count, flags);
  };
}

int GatheredLog::write(std::string_view bytes, sqlite3_int64 offset) {
  constexpr std::size_t longest_write = 0x1ffff;  // That SQLite's own file takes.
  if (offset != pending_offset_ + std::ssize(pending_) ||
      pending_.size() + bytes.size() > longest_write) {
    if (const int status = flush(); status != SQLITE_OK) return status;
    pending_offset_ = offset;
  }
  pending_ += bytes;
  return SQLITE_OK;
}

// After a failure the bytes stay, so that no later sync succeeds without them.
int GatheredLog::flush() {
  if (pending_.empty()) return SQLITE_OK;
  const int status = log_.real->xWrite(log_.file, pending_.data(),
                                       static_cast<int>(pending_.size()), pending_offset_);
  if (status == SQLITE_OK) pending_.clear();
  return status;
}

}  // namespace tinyhop::db::sqlite
