#include "infra/backup/folder_store.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "infra/backup/file_bytes.hpp"
#include "infra/system/new_file.hpp"

namespace tinyhop::backup {
namespace {

Error folder_failure(const std::string& verb, const std::filesystem::path& path,
                     std::error_code cause) {
  return {Fault::unavailable, "cannot " + verb + " " + path.string() + ": " + cause.message()};
}

}  // namespace

Result<std::vector<StoredFile>> FolderStore::list(const std::stop_token& /*stop*/) {
  std::vector<StoredFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error); !error && entry != end(entry);
       entry.increment(error)) {
    std::error_code no_regular_file;
    const auto size = static_cast<std::int64_t>(entry->file_size(no_regular_file));
    if (!no_regular_file) files.push_back({entry->path().filename(), size});
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    return folder_failure("read", folder_, error);
  }
  return files;
}

Result<void> FolderStore::put(const std::string& name, const ByteSource& content,
                              const std::stop_token& /*stop*/) {
  if (mkdir(folder_.c_str(), S_IRWXU) == 0) {
    give_to_owner_of(database_, folder_);
  } else if (errno != EEXIST) {
    return folder_failure("make", folder_, {errno, std::generic_category()});
  }
  system::remove_drafts(folder_, std::chrono::days(1));
  return system::write_new_file(folder_ / name,
                                [&](const std::filesystem::path& draft) -> Result<void> {
                                  TRY(fill_file(draft, content));
                                  give_to_owner_of(database_, draft);
                                  return {};
                                });
}

Result<void> FolderStore::get(const StoredFile& file, const ByteSink& sink,
                              const std::stop_token& stop) {
  const std::filesystem::path path = folder_ / file.name;
  const system::Descriptor opened = TRY(open_to_read(path));
  return read_all(opened.get(), path, sink, stop);
}

Result<void> FolderStore::remove(const std::string& name, const std::stop_token& /*stop*/) {
  std::error_code error;
  std::filesystem::remove(folder_ / name, error);
  if (error) return folder_failure("remove", folder_ / name, error);
  return {};
}

}  // namespace tinyhop::backup
