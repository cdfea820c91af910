#pragma once

#include <span>

#include "domain/visit/store/segment.hpp"

// Ways to make one segment out of those of a subject's day.
namespace tinyhop::visit {

// How many of a day's segments, whose sizes are given oldest first, stay as they are when one of
// `new_cells` arrives. The rest are merged with it. A day thus has few segments, and a cell is
// rewritten only a few times however long the day has been busy.
std::size_t segments_to_keep(std::span<const std::int64_t> cells, std::int64_t new_cells);

// The sum of some segments. Dimensions and fields that this version does not know are carried
// along.
class SegmentSum {
 public:
  // If any of it cannot be read, returns false and adds nothing.
  [[nodiscard]] bool add(const Segment& segment) {
    return unpack(segment.view(), catalog_, tally_);
  }

  // For a roll-up: adds or takes away a link's segment, unless that cannot be read. What the
  // roll-up no longer names is taken from its long tail.
  [[nodiscard]] bool add_link(LinkId link, const Segment& visits);
  [[nodiscard]] bool subtract_link(LinkId link, const Segment& visits);

  // Leaves only the number of visits in each quarter of an hour.
  void strip();

  [[nodiscard]] Segment packed() { return pack(catalog_, tally_); }

 private:
  Catalog catalog_;
  Tally tally_;
};

}  // namespace tinyhop::visit
