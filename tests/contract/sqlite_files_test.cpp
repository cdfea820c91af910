// What tinyhop puts between SQLite and its files must change nothing that a query can see.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "support/store.hpp"

namespace tinyhop::db {
namespace {

using testing::must;

class SqliteFilesTest : public ::testing::Test {
 protected:
  SqliteFilesTest() { writer->run_script("CREATE TABLE t (n INTEGER PRIMARY KEY, filler TEXT)"); }

  // Each row fills a page.
  static void add_rows(Connection& sql, std::int64_t count, const char* letter) {
    sql.run(R"(WITH RECURSIVE each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < $1)
               INSERT INTO t (filler) SELECT printf('%.3000c', $2) FROM each)",
            {count, letter});
  }

  static std::int64_t rows_of(Connection& sql, const char* letter) {
    EXPECT_EQ(sql.one("PRAGMA integrity_check", {}, first_column<std::string>), "ok");
    return *sql.one("SELECT count(*) FROM t WHERE filler = printf('%.3000c', $1)", {letter},
                    first_column<std::int64_t>);
  }

  std::unique_ptr<Connection> connect(Driver::Use use) { return driver->connect(use); }

  testing::Scratch scratch{Engine::sqlite};
  testing::RecordingLog log;
  std::unique_ptr<Driver> driver = must(open_driver(scratch.url(), IfMissing::create, log));
  std::unique_ptr<Connection> writer = connect(Driver::Use::writing);
};

TEST_F(SqliteFilesTest, PagesThatSpillBeforeACommitAreReadBack) {
  writer->run_script("PRAGMA cache_size = 10; BEGIN");
  add_rows(*writer, 100, "a");
  writer->run_script("SAVEPOINT undone; UPDATE t SET filler = ''; ROLLBACK TO undone");
  add_rows(*writer, 20, "a");
  EXPECT_EQ(rows_of(*writer, "a"), 120);
  writer->run("COMMIT");
  EXPECT_EQ(rows_of(*connect(Driver::Use::reading), "a"), 120);
}

TEST_F(SqliteFilesTest, WhatWasRolledBackNeverLandsOnALaterCommit) {
  writer->run_script("PRAGMA cache_size = 10; BEGIN");
  add_rows(*writer, 25, "a");
  writer->run("ROLLBACK");
  const auto other = connect(Driver::Use::writing);
  add_rows(*other, 50, "b");
  add_rows(*writer, 1, "b");
  EXPECT_EQ(rows_of(*connect(Driver::Use::reading), "b"), 51);
}

TEST_F(SqliteFilesTest, ReadersShareOneMappingAsTheFileGrowsAndShrinks) {
  const std::array readers{connect(Driver::Use::reading), connect(Driver::Use::reading)};
  const auto expect_rows = [&](std::int64_t count) {
    writer->run_script("PRAGMA wal_checkpoint(TRUNCATE)");
    for (const auto& reader : readers) EXPECT_EQ(rows_of(*reader, "a"), count);
  };
  for (std::int64_t count = 0, more = 10; more <= 1000; more *= 10) {
    add_rows(*writer, more, "a");
    expect_rows(count += more);
  }

  int whole_mappings = 0;
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    const std::size_t size =
        std::stoull(line.substr(line.find('-') + 1), nullptr, 16) - std::stoull(line, nullptr, 16);
    whole_mappings += line.ends_with(driver->location()) && size >= std::size_t{1110} * 4096;
  }
  EXPECT_EQ(whole_mappings, 1);

  writer->run_script("DELETE FROM t WHERE n > 5; VACUUM");
  expect_rows(5);
}

TEST_F(SqliteFilesTest, AFileThatShrinksAmidAQueryGivesAFailureAndNoFalseRow) {
  add_rows(*writer, 100, "a");
  writer->run_script("PRAGMA wal_checkpoint(TRUNCATE)");
  const auto reader = connect(Driver::Use::reading);
  const auto shrink = [&](const Row& row) {
    EXPECT_EQ(row.text(0), std::string(3000, 'a'));
    std::filesystem::resize_file(driver->location(), 4096);
  };
  EXPECT_THROW(reader->run("SELECT filler FROM t", {}, shrink), Failure);
  EXPECT_FALSE(reader->is_usable());
  EXPECT_THROW(writer->begin_write(), Failure);
}

TEST_F(SqliteFilesTest, AnIndexThatShrinksAmidAWriteLosesNoEarlierOne) {
  add_rows(*writer, 10, "a");
  writer->begin_write();
  add_rows(*writer, 1, "a");
  std::filesystem::resize_file(driver->location() + "-shm", 0);
  EXPECT_THROW(writer->run("COMMIT"), Failure);
  EXPECT_THROW(connect(Driver::Use::reading), Failure);

  writer.reset();
  EXPECT_GE(rows_of(*connect(Driver::Use::writing), "a"), 10);
}

}  // namespace
}  // namespace tinyhop::db
