#include "infra/db/sqlite/index_guard.hpp"

#include <utility>

namespace tinyhop::db::sqlite {

IndexGuard::IndexGuard(sqlite3* handle, Loss loss)
    : database_(handle, SQLITE_FCNTL_FILE_POINTER, *this), loss_(std::move(loss)) {
  database_.xShmMap = [](sqlite3_file* file, int region, int size, int extends,
                         void volatile** mapped) {
    IndexGuard& self = File::state_of(file);
    const int status = self.database_.real->xShmMap(file, region, size, extends, mapped);
    if (const auto* start = static_cast<const char*>(const_cast<void*>(*mapped))) {
      self.watches_.emplace_back(std::span(start, static_cast<std::size_t>(size)), *self.loss_);
    }
    return status;
  };
  database_.xShmUnmap = [](sqlite3_file* file, int deletes) {
    IndexGuard& self = File::state_of(file);
    self.watches_.clear();
    return self.database_.real->xShmUnmap(file, deletes);
  };
  database_.xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
    const IndexGuard& self = File::state_of(file);
    if (self.is_lost() && (flags & SQLITE_SHM_LOCK) != 0) return SQLITE_IOERR_SHMLOCK;
    return self.database_.real->xShmLock(file, first, count, flags);
  };
  database_.xSync = [](sqlite3_file* file, int flags) {
    const IndexGuard& self = File::state_of(file);
    return self.is_lost() ? SQLITE_IOERR_FSYNC : self.database_.real->xSync(file, flags);
  };
  sqlite3_commit_hook(
      handle, [](void* self) { return static_cast<IndexGuard*>(self)->is_lost() ? 1 : 0; }, this);
}

}  // namespace tinyhop::db::sqlite
