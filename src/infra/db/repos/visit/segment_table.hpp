#pragma once

#include <span>
#include <utility>
#include <vector>

#include "domain/visit/store/fold.hpp"
#include "domain/visit/store/segment_sum.hpp"
#include "domain/visit/store/unreadable.hpp"
#include "infra/db/connection.hpp"

// Writes to `visit_segments`. The caller holds the lock of `lock_visits`.
namespace tinyhop::db {

inline std::int64_t number_of(visit::Day day) {
  return day.time_since_epoch().count();
}

inline visit::Day day_in(const Row& row, int column) {
  return visit::Day(std::chrono::days(row.integer(column)));
}

// From the first three columns.
inline std::pair<visit::Subject, visit::Day> subject_day_in(const Row& row) {
  return {{row.get<visit::Subject::Scope>(0), row.integer(1)}, day_in(row, 2)};
}

enum class Detail { kept, stripped };

// A segment that cannot be read is never rewritten. It is set aside under a negative `part`, where
// reports still meet it and merges do not.
class SegmentTable {
 public:
  SegmentTable(Connection& sql, visit::UnreadableVisits& unreadable)
      : sql_(sql), unreadable_(unreadable) {}

  // Adds each to its day, merged with the newest there if it is time. At most one for each day.
  void add(std::vector<visit::NewSegment> segments);

  // Adds a day's segments to `sum`, and sets aside any that it cannot read. Returns whether the sum
  // is the whole day's, with none set aside now or before.
  bool read_day(visit::Subject subject, visit::Day day, visit::SegmentSum& sum);

  // Puts one segment in the place of those that `read_day` read.
  void replace_day(const visit::NewSegment& only, Detail detail);

  // Puts one that was set aside back among its day's, unless it still cannot be read.
  bool restore(visit::Subject subject, visit::Day day, std::int64_t part);

  [[nodiscard]] bool has_set_aside(visit::Subject subject, visit::Day day);

  // Whether it has done enough for one transaction, which holds up every other writer.
  [[nodiscard]] bool has_done_enough() const { return cells_read_ >= 100'000; }

 private:
  struct Part {
    std::int64_t number;
    visit::Segment segment;
  };

  // For each (scope, subject_id, day, part), that day's segments from that part.
  std::vector<std::vector<Part>> read_tails(std::span<const Params> tails);
  void add_or_set_aside(visit::Subject subject, visit::Day day, std::span<const Part> parts,
                        visit::SegmentSum& sum);

  Connection& sql_;
  visit::UnreadableVisits& unreadable_;
  std::int64_t cells_read_ = 0;
};

}  // namespace tinyhop::db
