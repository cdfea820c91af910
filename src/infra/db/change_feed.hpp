#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "domain/base/changes.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

// How the processes on one database learn of each other's changes: a table with a row per commit.
//
// A row takes the next position under a lock that lasts until its commit, so positions are in
// commit order and have no holes. A reader rereads its last row each time. If that row is gone or
// is another one (after pruning, a restore, or a failover that lost commits), it has lost its
// place.
class ChangeFeed {
 public:
  // Identifies a row. All zero before the first.
  struct Place {
    std::int64_t position = 0;
    std::int64_t origin = 0;
    std::int64_t made_at = 0;

    bool operator==(const Place&) const = default;
  };

  static Place end(Connection& sql);
  static bool has_reached(Connection& sql, const Place& place);

  ChangeFeed(Database& database, ChangeListener& listener, const Clock& clock);

  // The last statement of the transaction that makes the changes. Safe from any thread.
  void append(Connection& sql, std::span<const Change> changes) const;

  // Safe from any thread.
  void tell_this_process(std::span<const Change> changes) { listener_.on_changes(changes); }

  // After a commit whose outcome is unknown: it may yet land, and must then be heard of again.
  // Safe from any thread.
  void disown_past_rows() { ++origin_; }

  // Starts following from the present. Call it before loading anything that changes can outdate.
  Result<void> skip_to_end();

  // For a feed that replays the changes since some place to a listener of its own.
  void move_to(const Place& place) { place_ = place; }
  [[nodiscard]] const Place& place() const { return place_; }

  // Tells the listener what other processes have committed since. For one thread at a time.
  Result<void> poll();

  // Drops rows that every live process has long since read. One that has not is told `everything`.
  Result<void> prune();

 private:
  Database& database_;
  ChangeListener& listener_;
  const Clock& clock_;
  std::atomic<std::int64_t> origin_;  // Marks this process's own rows.
  Place place_;
};

}  // namespace tinyhop::db
