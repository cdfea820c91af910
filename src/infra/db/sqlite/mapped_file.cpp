#include "infra/db/sqlite/mapped_file.hpp"

#include <sys/mman.h>

#include <optional>
#include <span>
#include <utility>

#include "infra/system/mapping_watch.hpp"

namespace tinyhop::db::sqlite {
namespace {

class WatchedRegion {
 public:
  WatchedRegion(std::span<char> mapped, std::atomic<bool>& is_broken)
      : mapped_(mapped), watch_(std::in_place, mapped, is_broken) {}

  ~WatchedRegion() {
    watch_.reset();
    munmap(mapped_.data(), mapped_.size());
  }

 private:
  std::span<char> mapped_;
  std::optional<system::MappingWatch> watch_;
};

}  // namespace

// Closing a descriptor of our own would drop this process's locks on the file. So the mapping is a
// longer copy of SQLite's, which an old size of 0 asks for.
SharedMapping::Bytes SharedMapping::covering(sqlite3_int64 size, sqlite3_file* file,
                                             const sqlite3_io_methods& methods) {
  const std::scoped_lock lock(mutex_);
  if (is_broken_) return nullptr;
  if (size <= size_) return bytes_;
  void* original = nullptr;
  methods.xFetch(file, 0, 1, &original);
  if (original == nullptr) return nullptr;
  const auto length = static_cast<std::size_t>(2 * size);  // With room for the file to grow.
  void* copy = mremap(original, 0, length, MREMAP_MAYMOVE);
  methods.xUnfetch(file, 0, original);
  methods.xUnfetch(file, 0, nullptr);  // Or SQLite would read from its own, which has no watch.
  if (copy == MAP_FAILED) return nullptr;
  size_ = 2 * size;
  const std::span mapped(static_cast<char*>(copy), length);
  bytes_ = Bytes(std::make_shared<WatchedRegion>(mapped, is_broken_), mapped.data());
  return bytes_;
}

MappedFile::MappedFile(sqlite3* handle, SharedMapping& mapping)
    : database_(handle, SQLITE_FCNTL_FILE_POINTER, *this), mapping_(mapping) {
  database_.xFetch = [](sqlite3_file* file, sqlite3_int64 offset, int size, void** page) {
    *page = File::state_of(file).fetch(offset, size);
    return SQLITE_OK;
  };
  // With no page, it says that the database has changed and that no page is held.
  database_.xUnfetch = [](sqlite3_file* file, sqlite3_int64 /*offset*/, void* page) {
    if (page == nullptr) File::state_of(file).is_stale_ = true;
    return SQLITE_OK;
  };
}

// SQLite reads a page that it gets no address for. The last page gets none, as SQLite may read a
// little past a damaged page.
void* MappedFile::fetch(sqlite3_int64 offset, int size) {
  if (std::exchange(is_stale_, false)) {
    const bool is_sized = database_.real->xFileSize(database_.file, &file_size_) == SQLITE_OK;
    bytes_ = is_sized ? mapping_.covering(file_size_, database_.file, *database_.real) : nullptr;
  }
  return bytes_ && offset + size < file_size_ ? bytes_.get() + offset : nullptr;
}

}  // namespace tinyhop::db::sqlite
