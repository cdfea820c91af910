// Forces the timing of SQLite's WAL-reset race. A checkpoint reads the header of a log that another
// checkpoint has just finished, and a commit then starts that log anew. Before 3.51.3 the
// checkpoint goes on to mark the new log's frames as copied, and they are lost.
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <functional>
#include <utility>

#include "support/store.hpp"

namespace tinyhop::db {
namespace {

using testing::must;

// SQLite's default VFS while it lives. It stops in the next checkpoint, twice. For one thread.
class CheckpointPauses {
 public:
  std::function<void()> before_its_lock;
  std::function<void()> after_reading_the_header;  // If another connection has changed it.

  CheckpointPauses() {
    current = this;
    vfs_.zName = "pausing";
    vfs_.xOpen = open;
    sqlite3_vfs_register(&vfs_, 1);
  }

  CheckpointPauses(const CheckpointPauses&) = delete;
  ~CheckpointPauses() { sqlite3_vfs_unregister(&vfs_); }

 private:
  static int open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* out) {
    const int status = current->real_vfs_->xOpen(current->real_vfs_, path, file, flags, out);
    if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return status;
    current->real_ = file->pMethods;
    current->watched_ = *file->pMethods;
    current->watched_.xShmLock = lock;
    current->watched_.xUnfetch = unfetch;
    file->pMethods = &current->watched_;
    return status;
  }

  static int lock(sqlite3_file* file, int first, int count, int flags) {
    const bool is_checkpoint = first == 1 && count == 1;
    if (is_checkpoint && (flags & SQLITE_SHM_LOCK) != 0) {
      if (const auto pause = std::exchange(current->before_its_lock, nullptr)) {
        pause();
        current->paused_ = file;
      }
    }
    return current->real_->xShmLock(file, first, count, flags);
  }

  static int unfetch(sqlite3_file* file, sqlite3_int64 offset, void* page) {
    if (file == current->paused_) {
      current->paused_ = nullptr;
      current->after_reading_the_header();
    }
    return current->real_->xUnfetch(file, offset, page);
  }

  // SQLite's callbacks carry no context.
  static inline CheckpointPauses* current = nullptr;

  sqlite3_vfs* real_vfs_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *real_vfs_;
  const sqlite3_io_methods* real_ = nullptr;
  sqlite3_io_methods watched_{};
  sqlite3_file* paused_ = nullptr;
};

class SqliteCheckpointTest : public ::testing::Test {
 protected:
  SqliteCheckpointTest() {
    write("CREATE TABLE kept (n INTEGER PRIMARY KEY); CREATE TABLE filler (bytes BLOB)");
    sqlite3* opened = nullptr;
    sqlite3_open(instance.database.driver().location().c_str(), &opened);
    rival.reset(opened);
    rival_runs("PRAGMA wal_autocheckpoint = 0");

    pauses.before_its_lock = [this] {
      rival_commits();
      rival_runs("PRAGMA wal_checkpoint");
      ++tries_in_a_checkpoint;
    };
    pauses.after_reading_the_header = [this] { rival_commits(); };
  }

  void write(const char* script) {
    must(instance.database.write([&](Transaction& in) { in.sql.run_script(script); }));
  }

  // It never waits for a lock.
  bool rival_runs(const char* script) {
    return sqlite3_exec(rival.get(), script, nullptr, nullptr, nullptr) == SQLITE_OK;
  }

  void rival_commits() { acknowledged += rival_runs("INSERT INTO kept VALUES (NULL)") ? 1 : 0; }

  void expect_nothing_lost() {
    EXPECT_EQ(tries_in_a_checkpoint, 1);
    EXPECT_EQ(acknowledged, 0) << "commits came amid a checkpoint";
    for (int more = 0; more < 3; ++more) rival_commits();
    rival_runs("PRAGMA wal_checkpoint(TRUNCATE)");
    const auto reader = instance.database.driver().connect(Driver::Use::reading);
    EXPECT_GE(acknowledged, 3);
    EXPECT_EQ(reader->one("SELECT count(*) FROM kept", {}, first_column<int>), acknowledged);
    EXPECT_EQ(reader->one("PRAGMA integrity_check", {}, first_column<std::string>), "ok");
  }

  CheckpointPauses pauses;
  testing::FakeClock clock;
  testing::Scratch scratch{Engine::sqlite};
  testing::Instance instance{scratch, clock};
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> rival{nullptr, sqlite3_close};
  int acknowledged = 0;
  int tries_in_a_checkpoint = 0;
};

TEST_F(SqliteCheckpointTest, NoCommitComesAmidTheCheckpointOfALongLog) {
  write("INSERT INTO filler VALUES (zeroblob(68000000))");
  write("INSERT INTO filler VALUES ('')");
  expect_nothing_lost();
}

TEST_F(SqliteCheckpointTest, NorAmidOneThatWouldNotTakeTheWriteLockByItself) {
  write("INSERT INTO filler VALUES (zeroblob(400000))");
  instance.database.driver().connect(Driver::Use::maintenance)->run("PRAGMA wal_checkpoint");
  expect_nothing_lost();
}

// SQLite makes a checkpoint passive if it cannot have the write lock.
TEST_F(SqliteCheckpointTest, NoneBeginsWhileAnotherProcessWrites) {
  ASSERT_TRUE(rival_runs("BEGIN IMMEDIATE"));
  const auto sql = instance.database.driver().connect(Driver::Use::maintenance);
  EXPECT_EQ(sql->one("PRAGMA wal_checkpoint", {}, first_column<bool>), true);  // Whether busy.
  EXPECT_EQ(tries_in_a_checkpoint, 0);
}

}  // namespace
}  // namespace tinyhop::db
