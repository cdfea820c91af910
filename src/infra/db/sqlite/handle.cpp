#include "infra/db/sqlite/handle.hpp"

#include <thread>
#include <utility>

#include "infra/db/driver.hpp"

namespace tinyhop::db::sqlite {

Handle::Handle(const std::string& path, IndexGuard::Loss index_loss) {
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) return;
  checkpoint_guard_.emplace(opened);
  index_guard_.emplace(opened, std::move(index_loss));
  sqlite3_busy_handler(opened, on_busy, this);
}

Handle::~Handle() {
  if (has_lost_its_index()) leave_untouched();
}

// Read through SQLite's descriptor, as closing another would drop this process's locks on the file.
bool Handle::header_expects_log() const {
  constexpr int write_version_offset = 18;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  char version = 0;
  file->pMethods->xRead(file, &version, 1, write_version_offset);
  return version == 2;
}

int Handle::with_patience(const Patience& patience, const std::function<int()>& call) {
  patience_ = &patience;
  const int status = call();
  patience_ = nullptr;
  return status;
}

void Handle::leave_untouched() {
  sqlite3_db_config(get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

// SQLite's own back-off sleeps up to 100 ms at a time, and so starves behind a busy server that
// frees the lock for microseconds. Trying often finds those gaps.
int Handle::on_busy(void* context, int tries) {
  Handle& self = *static_cast<Handle*>(context);
  const auto now = std::chrono::steady_clock::now();
  if (tries == 0) self.waiting_since_ = now;
  const bool tries_again = self.patience_ != nullptr
                               ? (*self.patience_)()
                               : now - self.waiting_since_ < LockLimits().patience;
  if (tries_again) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return tries_again ? 1 : 0;
}

}  // namespace tinyhop::db::sqlite
