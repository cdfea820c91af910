#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "infra/db/sqlite/file_decorator.hpp"

namespace tinyhop::db::sqlite {

// One mapping of a database file for all its readers. SQLite's own is per connection, ends at 2 GB,
// and is thrown away after every commit. Safe from any thread.
class SharedMapping {
 public:
  using Bytes = std::shared_ptr<char>;

  // Of at least `size` bytes. Null if the kernel refuses, or once it is broken.
  Bytes covering(sqlite3_int64 size, sqlite3_file* file, const sqlite3_io_methods& methods);

  // Whether the file has shrunk under it or could not be read. It then has zeros in places.
  [[nodiscard]] bool is_broken() const { return is_broken_; }

 private:
  std::atomic<bool> is_broken_ = false;
  std::mutex mutex_;  // Guards the rest.
  Bytes bytes_;
  sqlite3_int64 size_ = 0;
};

// Gives a connection that only reads its pages from a shared mapping. That buys an eighth more
// uncached redirects than reading them.
class MappedFile {
 public:
  // The connection must close before this ends.
  MappedFile(sqlite3* handle, SharedMapping& mapping);

 private:
  using File = FileDecorator<MappedFile>;

  void* fetch(sqlite3_int64 offset, int size);

  File database_;
  SharedMapping& mapping_;
  SharedMapping::Bytes bytes_;
  sqlite3_int64 file_size_ = 0;
  bool is_stale_ = true;
};

}  // namespace tinyhop::db::sqlite
