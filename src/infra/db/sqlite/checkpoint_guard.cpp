#include "infra/db/sqlite/checkpoint_guard.hpp"

namespace tinyhop::db::sqlite {

CheckpointGuard::CheckpointGuard(sqlite3* handle)
    : database_(handle, SQLITE_FCNTL_FILE_POINTER, *this) {
  database_.xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
    return File::state_of(file).change_lock(first, count, flags);
  };
}

// Recovery takes the checkpoint's lock together with the next, and has the write lock already.
int CheckpointGuard::change_lock(int first, int count, int flags) {
  if (count == 1 && (flags & SQLITE_SHM_EXCLUSIVE) != 0) {
    if (first == write_lock && is_in_checkpoint_) return SQLITE_OK;
    if (first == checkpoint_lock) {
      return (flags & SQLITE_SHM_LOCK) != 0 ? begin_checkpoint() : end_checkpoint();
    }
  }
  return database_.real->xShmLock(database_.file, first, count, flags);
}

int CheckpointGuard::begin_checkpoint() {
  int status = change_exclusive(write_lock, SQLITE_SHM_LOCK);
  if (status != SQLITE_OK) return status;
  status = change_exclusive(checkpoint_lock, SQLITE_SHM_LOCK);
  is_in_checkpoint_ = status == SQLITE_OK;
  if (!is_in_checkpoint_) change_exclusive(write_lock, SQLITE_SHM_UNLOCK);
  return status;
}

// Some versions unlock after a refusal too.
int CheckpointGuard::end_checkpoint() {
  if (!is_in_checkpoint_) return SQLITE_OK;
  is_in_checkpoint_ = false;
  change_exclusive(checkpoint_lock, SQLITE_SHM_UNLOCK);
  return change_exclusive(write_lock, SQLITE_SHM_UNLOCK);
}

int CheckpointGuard::change_exclusive(int lock, int change) {
  return database_.real->xShmLock(database_.file, lock, 1, change | SQLITE_SHM_EXCLUSIVE);
}

}  // namespace tinyhop::db::sqlite
