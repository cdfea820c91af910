#pragma once

#include <string>
#include <string_view>

#include "infra/db/sqlite/file_decorator.hpp"

namespace tinyhop::db::sqlite {

// SQLite writes each page of its log with two system calls. This joins neighbouring writes, and
// passes them on before the log is synced or read, or another connection can learn of them.
// That buys a quarter more single creations.
class GatheredLog {
 public:
  // The connection must have its log open, and must close before this ends. It must sync every
  // commit, as that is when a failed write is reported.
  explicit GatheredLog(sqlite3* handle);

 private:
  using File = FileDecorator<GatheredLog>;

  template <auto Method, class... Arguments>
  static int after_flush(sqlite3_file* file, Arguments... arguments);

  int write(std::string_view bytes, sqlite3_int64 offset);
  int flush();

  File log_;
  File database_;
  std::string pending_;
  sqlite3_int64 pending_offset_ = 0;
};

}  // namespace tinyhop::db::sqlite
