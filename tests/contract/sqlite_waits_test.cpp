// What others hold, a snapshot or the write lock, costs a bounded size and time.
#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <future>
#include <thread>

#include "infra/db/sqlite/backup_mark.hpp"
#include "infra/db/sqlite/log_trimmer.hpp"
#include "support/store.hpp"

namespace tinyhop::db {
namespace {

using namespace std::chrono_literals;
using testing::must;

class SqliteWaitsTest : public ::testing::Test {
 protected:
  static constexpr std::int64_t longest_log = sqlite::LogTrimmer::longest_log;
  static constexpr std::int64_t write_size = 4 << 20;

  SqliteWaitsTest() { must(write("CREATE TABLE filler AS SELECT '' AS bytes")); }

  Result<void> write(const std::string& script) {
    return instance.database.write([&](Transaction& in) { in.sql.run_script(script); });
  }

  void add_to_the_log() {
    must(write("UPDATE filler SET bytes = randomblob(" + std::to_string(write_size) + ")"));
  }

  [[nodiscard]] std::int64_t log_size() const {
    return static_cast<std::int64_t>(std::filesystem::file_size(driver.location() + "-wal"));
  }

  static void take_snapshot(Connection& sql) {
    sql.run_script("BEGIN; SELECT count(*) FROM filler");
  }

  testing::FakeClock clock;
  testing::Scratch scratch{Engine::sqlite};
  testing::Instance instance{scratch, clock};
  Driver& driver = instance.database.driver();
};

TEST(SqliteWaits, ANewFileGetsItsLogOnceAnotherWriterHasFinished) {
  const testing::Scratch scratch(Engine::sqlite);
  testing::RecordingLog log;
  const auto driver = must(open_driver(scratch.url(), IfMissing::create, log));
  const sqlite::Handle other(driver->location());
  ASSERT_EQ(sqlite3_exec(other.get(), "BEGIN IMMEDIATE", nullptr, nullptr, nullptr), SQLITE_OK);
  auto writer =
      std::async(std::launch::async, [&] { return driver->connect(Driver::Use::writing); });
  EXPECT_EQ(writer.wait_for(100ms), std::future_status::timeout);
  sqlite3_exec(other.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  EXPECT_EQ(writer.get()->one("PRAGMA journal_mode", {}, first_column<std::string>), "wal");
}

TEST_F(SqliteWaitsTest, TheLogStaysShortThoughThereIsAlwaysARead) {
  const std::array readers{driver.connect(Driver::Use::reading),
                           driver.connect(Driver::Use::reading)};
  take_snapshot(*readers[1]);
  const std::jthread reading([&](const std::stop_token& stop) {
    for (std::size_t next = 0; !stop.stop_requested(); next = 1 - next) {
      take_snapshot(*readers.at(next));
      readers.at(1 - next)->run("COMMIT");
      std::this_thread::sleep_for(30ms);
    }
  });
  for (std::int64_t written = 0; written < longest_log * 3 / 2; written += write_size) {
    add_to_the_log();
    ASSERT_LT(log_size(), longest_log + 2 * write_size);
  }
}

TEST_F(SqliteWaitsTest, ALongReadHoldsWritesUpOnceAndTheLogShrinksAfterIt) {
  const auto reader = driver.connect(Driver::Use::reading);
  take_snapshot(*reader);
  while (log_size() < longest_log + 3 * write_size) add_to_the_log();
  EXPECT_EQ(instance.log.count("a long read keeps the database's log from being emptied"), 1);

  reader->run("COMMIT");
  EXPECT_TRUE(testing::eventually([&] {
    must(write("UPDATE filler SET bytes = random()"));
    return log_size() <= longest_log;
  }));
}

TEST_F(SqliteWaitsTest, NoWriteWaitsForABackup) {
  const sqlite::Handle backup(driver.location());
  sqlite3_exec(backup.get(), "BEGIN; SELECT count(*) FROM filler", nullptr, nullptr, nullptr);
  const sqlite::BackupMark mark(backup);
  while (log_size() < longest_log + 3 * write_size) add_to_the_log();
  EXPECT_EQ(instance.log.count("a long read keeps the database's log from being emptied"), 0);
}

TEST_F(SqliteWaitsTest, WritesInARowShareOneWaitForTheLock) {
  constexpr Duration patience = 300ms;
  constexpr int writes = 50;
  driver.limit_lock_waits({.patience = patience});
  testing::Instance other(scratch, clock);
  const auto holder = other.database.driver().connect(Driver::Use::writing);

  for (int outage = 0; outage < 2; ++outage) {
    holder->begin_write();
    const auto start = std::chrono::steady_clock::now();
    for (int count = 0; count < writes; ++count) {
      EXPECT_TRUE(write("DELETE FROM filler").is(Fault::unavailable));
    }
    const auto waited = std::chrono::steady_clock::now() - start;
    EXPECT_GE(waited, patience - 1ms);
    EXPECT_LT(waited, patience * writes / 2);
    must(instance.database.check());

    holder->run("ROLLBACK");
    must(write("DELETE FROM filler"));
  }
}

}  // namespace
}  // namespace tinyhop::db
