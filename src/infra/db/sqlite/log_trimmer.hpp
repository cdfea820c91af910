#pragma once

#include <chrono>
#include <cstdint>

#include "infra/db/sqlite/handle.hpp"
#include "infra/db/sqlite/sqlite_file.hpp"

namespace tinyhop::db::sqlite {

// Keeps the log short, in place of SQLite's automatic checkpoint. That one never waits, so under
// reads that overlap it never sees the log unused, and the log grows without end. This one holds
// writes back until the reads that use the log have ended. New reads do not wait.
//
// A read that outlasts the wait leaves the log to grow. Writes then wait again only each time it
// has doubled, and it is emptied soon after that read ends. For a backup they do not wait at all.
class LogTrimmer {
 public:
  // A long log lets one checkpoint write a page once for many commits.
  static constexpr std::int64_t longest_log = 64 << 20;

  // The connection must have its log open.
  LogTrimmer(Handle& handle, SqliteFile& file);

  // Between transactions. A failure leaves the log as it was, and is not the next write's.
  void trim_if_due();

 private:
  using Steady = std::chrono::steady_clock;

  [[nodiscard]] std::int64_t log_size() const;
  [[nodiscard]] std::int64_t limit_for(std::int64_t size) const;
  void back_off(std::int64_t size);

  static constexpr std::chrono::seconds first_patience{1};

  Handle& handle_;
  SqliteFile& file_;
  std::int64_t size_to_wait_at_ = 0;
  std::chrono::seconds patience_ = first_patience;
  Steady::time_point next_try_;
};

}  // namespace tinyhop::db::sqlite
