#include "infra/backup/restore.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "infra/backup/file_bytes.hpp"
#include "infra/system/new_file.hpp"

namespace tinyhop::backup {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> file_endings{"", "-wal", "-shm"};

fs::path with_ending(fs::path path, std::string_view ending) {
  return path += ending;
}

bool is_present(const fs::path& path) {
  std::error_code unknown;
  return exists(symlink_status(path, unknown));
}

Result<void> write_and_prepare(const fs::path& draft, const ByteSource& database,
                               const RestoreTarget::Preparation& prepare) {
  TRY(fill_file(draft, database));
  const Result<void> prepared = prepare(draft);
  // SQLite removes the log once all of it is in the file.
  const bool keeps_log = unlink(with_ending(draft, "-wal").c_str()) == 0;
  unlink(with_ending(draft, "-shm").c_str());
  TRY(prepared);
  if (keeps_log) return Error{Fault::unavailable, "the restored database could not be finished"};
  give_to_owner_of(draft.parent_path(), draft);
  return {};
}

}  // namespace

// Every connection to a database that has a log keeps a lock on its file.
Result<void> check_unused(const fs::path& database) {
  const system::Descriptor file(open(database.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock wanted{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(file.get(), F_OFD_GETLK, &wanted) != 0 || wanted.l_type == F_UNLCK) return {};
  return Error{Fault::conflict, database.string() + " is in use; stop the server first"};
}

Result<RestoreTarget> RestoreTarget::at(const fs::path& path, bool may_replace) {
  TRY(check_unused(path));
  std::error_code error;
  const fs::path real = weakly_canonical(absolute(path), error);
  if (error)
    return Error{Fault::unavailable, "cannot write " + path.string() + ": " + error.message()};
  RestoreTarget target(real, may_replace, TRY(lock_folder(real.parent_path())));
  TRY(target.check());
  return target;
}

bool RestoreTarget::is_taken() const {
  return std::ranges::any_of(file_endings, [&](std::string_view ending) {
    return is_present(with_ending(path_, ending));
  });
}

Result<void> RestoreTarget::check() const {
  TRY(check_unused(path_));
  if (is_taken() && !may_replace_) {
    return Error{Fault::conflict, "there is a database at " + path_.string() +
                                      " already; --replace moves it aside, and keeps it"};
  }
  return {};
}

Result<std::optional<fs::path>> RestoreTarget::restore(const ByteSource& database,
                                                       const Preparation& prepare,
                                                       Instant now) const {
  const std::string time = std::to_string(now.time_since_epoch().count());
  const fs::path ready = with_ending(path_, ".restored-" + time);
  const fs::path aside = with_ending(path_, ".replaced-" + time);
  system::remove_drafts(path_.parent_path(), {});
  TRY(system::write_new_file(ready, [&](const fs::path& draft) -> Result<void> {
    TRY(write_and_prepare(draft, database, prepare));
    return check();  // A server may have started meanwhile.
  }));

  const bool replaces = is_taken();
  for (const std::string_view ending : file_endings) {
    const fs::path old = with_ending(path_, ending);
    if (may_replace_ && is_present(old))
      TRY(system::rename_to_new(old, with_ending(aside, ending)));
  }
  TRY(system::rename_to_new(ready, path_));
  return replaces ? std::optional(aside) : std::nullopt;
}

}  // namespace tinyhop::backup
