#pragma once

#include <sqlite3.h>

namespace tinyhop::db::sqlite {

// One set of methods in a file's stack of them.
struct FileLayer : sqlite3_io_methods {
  const char* state_type = nullptr;
  const sqlite3_io_methods* real = nullptr;  // The layer below, or SQLite's own.
};

// Takes the place of the methods of a file that SQLite has open. Each does what it did until it is
// assigned anew. A file may have one decorator for each `State`, and they must outlive it.
template <class State>
class FileDecorator : public FileLayer {
 public:
  // `which` is SQLITE_FCNTL_FILE_POINTER, or SQLITE_FCNTL_JOURNAL_POINTER for the open log.
  FileDecorator(sqlite3* handle, int which, State& state) : FileLayer(), state_(state) {
    sqlite3_file_control(handle, "main", which, static_cast<void*>(&file));
    state_type = &type_tag;
    real = file->pMethods;
    static_cast<sqlite3_io_methods&>(*this) = *real;
    file->pMethods = this;
  }

  FileDecorator(const FileDecorator&) = delete;
  FileDecorator& operator=(const FileDecorator&) = delete;
  ~FileDecorator() = default;

  static State& state_of(sqlite3_file* decorated) {
    const auto* layer = static_cast<const FileLayer*>(decorated->pMethods);
    while (layer->state_type != &type_tag) layer = static_cast<const FileLayer*>(layer->real);
    return static_cast<const FileDecorator*>(layer)->state_;
  }

  sqlite3_file* file = nullptr;

 private:
  static inline char type_tag = 0;  // Only its address matters.

  State& state_;
};

}  // namespace tinyhop::db::sqlite
