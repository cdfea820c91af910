#pragma once

#include <sqlite3.h>

namespace tinyhop::db::sqlite {

// Takes the place of the methods of a file that SQLite has open. Each does what it did until it is
// assigned anew. It must outlive the file.
template <class State>
class FileDecorator : public sqlite3_io_methods {
 public:
  // `which` is SQLITE_FCNTL_FILE_POINTER, or SQLITE_FCNTL_JOURNAL_POINTER for the open log.
  FileDecorator(sqlite3* handle, int which, State& state) : sqlite3_io_methods(), state_(state) {
    sqlite3_file_control(handle, "main", which, static_cast<void*>(&file));
    real = file->pMethods;
    static_cast<sqlite3_io_methods&>(*this) = *real;
    file->pMethods = this;
  }

  FileDecorator(const FileDecorator&) = delete;
  FileDecorator& operator=(const FileDecorator&) = delete;
  ~FileDecorator() = default;

  static State& state_of(sqlite3_file* decorated) {
    return static_cast<const FileDecorator*>(decorated->pMethods)->state_;
  }

  sqlite3_file* file = nullptr;
  const sqlite3_io_methods* real;

 private:
  State& state_;
};

}  // namespace tinyhop::db::sqlite
