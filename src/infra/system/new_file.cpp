#include "infra/system/new_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "infra/system/descriptor.hpp"

namespace tinyhop::system {
namespace {

constexpr std::string_view draft_start = ".tinyhop-draft-";

Error name_is_taken(const std::filesystem::path& path) {
  return {Fault::conflict, path.string() + " exists already, and was left as it is"};
}

Error cannot_write(const std::filesystem::path& path, int error) {
  return {Fault::unavailable,
          "cannot write " + path.string() + ": " + std::generic_category().message(error)};
}

Result<void> sync_to_disk(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || fsync(file.get()) != 0) return cannot_write(path, errno);
  return {};
}

Result<void> complete(const std::filesystem::path& draft, const std::filesystem::path& path,
                      const FileFiller& fill) {
  TRY(fill(draft));
  TRY(sync_to_disk(draft));
  return rename_to_new(draft, path);
}

}  // namespace

Result<void> write_new_file(const std::filesystem::path& path, const FileFiller& fill) {
  std::error_code unknown;  // Whatever hides the name also stops the draft, which says why.
  if (exists(symlink_status(path, unknown))) return name_is_taken(path);

  std::string draft = (absolute(path).parent_path() / draft_start) += "XXXXXX";
  if (!Descriptor(mkstemp(draft.data())).is_open()) return cannot_write(path, errno);
  Result<void> outcome = complete(draft, path, fill);
  if (!outcome) unlink(draft.c_str());
  return outcome;
}

// NFS cannot rename without replacing, and the file systems of USB disks have no hard links.
Result<void> rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) != 0) {
    if (errno != EINVAL || ::link(from.c_str(), to.c_str()) != 0) {
      return errno == EEXIST ? name_is_taken(to) : cannot_write(to, errno);
    }
    unlink(from.c_str());
  }
  return sync_to_disk(absolute(to).parent_path());
}

void remove_drafts(const std::filesystem::path& folder, std::chrono::seconds age) {
  const auto long_ago = std::filesystem::file_time_type::clock::now() - age;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with(draft_start) &&
        entry->last_write_time(error) < long_ago && !error) {
      unlink(entry->path().c_str());
    }
  }
}

}  // namespace tinyhop::system
