#include "infra/db/sqlite/sqlite_backup.hpp"

#include <sqlite3.h>

#include <memory>

#include "infra/db/sqlite/handle.hpp"

namespace tinyhop::db {

// VACUUM reads every row and index entry, so a damaged file fails here and not at the restore. It
// also leaves out free pages, and with them what was deleted.
Result<void> back_up_sqlite(const std::filesystem::path& source, const std::filesystem::path& copy,
                            std::function<bool()> is_cancelled) {
  constexpr int instructions_between_checks = 10'000;

  const sqlite::Handle opened(source);
  sqlite3* handle = opened.get();
  int status = SQLITE_CANTOPEN;
  if (opened.is_open()) {
    sqlite3_progress_handler(
        handle, instructions_between_checks,
        [](void* check) { return (*static_cast<std::function<bool()>*>(check))() ? 1 : 0; },
        &is_cancelled);
    const std::unique_ptr<char, decltype(&sqlite3_free)> vacuum(
        sqlite3_mprintf("VACUUM INTO %Q", copy.c_str()), sqlite3_free);
    status = sqlite3_exec(handle, vacuum.get(), nullptr, nullptr, nullptr);
  }
  if (opened.has_lost_its_index()) {
    return Error{Fault::unavailable, "no backup was made, as the -shm file could not be read"};
  }
  if (status == SQLITE_OK) return {};
  return Error{Fault::unavailable,
               "no backup was made of " + source.string() + ": " + sqlite3_errmsg(handle)};
}

}  // namespace tinyhop::db
