#pragma once

#include "infra/db/sqlite/file_decorator.hpp"

namespace tinyhop::db::sqlite {

// Before 3.51.3, a commit that starts the log anew amid another connection's checkpoint can be lost
// with those that follow it: the WAL-reset bug. So here a checkpoint has the write lock from before
// it reads the log's header until it ends, or it is busy and does nothing.
//
// It works on the locks, whose numbers belong to the file format, and so holds for every version
// and kind of checkpoint. Asking for a full one would not do, as SQLite makes that passive when it
// cannot have the write lock. The checkpoint at closing takes neither lock, but has the file to
// itself.
class CheckpointGuard {
 public:
  static constexpr int write_lock = 0;
  static constexpr int checkpoint_lock = 1;

  // The connection must close before this ends.
  explicit CheckpointGuard(sqlite3* handle);

 private:
  using File = FileDecorator<CheckpointGuard>;

  int change_lock(int first, int count, int flags);
  int begin_checkpoint();
  int end_checkpoint();
  int change_exclusive(int lock, int change);

  File database_;
  bool is_in_checkpoint_ = false;
};

}  // namespace tinyhop::db::sqlite
