#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "domain/base/clock.hpp"

// Which of the clicks that were on their way belong to statistics that have been erased.
//
// Clocks cannot say, as they jump and differ between servers. So the store numbers the erasures,
// and a server ends its batches whenever it sees a new number. A batch that was begun after its
// server saw an erasure holds only later clicks. Any other may end with a few later ones, from the
// moments before its server looked again, and those count only if the clocks agree that they are.
namespace tinyhop::visit {

struct Erasure {
  std::int64_t number = 0;
  Instant at{};
};

// The last time that a server looked for erasures before it ended a batch.
struct ErasureCheck {
  std::int64_t latest = 0;  // The number that it saw then, and had seen before the first click.
  Instant at{};
  Duration age{};  // When the batch ended, by a clock that does not jump.

  friend bool operator==(const ErasureCheck&, const ErasureCheck&) = default;
};

// The times of the clicks that outlive an erasure.
struct Survivors {
  // Covers the commit of an erasure, and the difference between clocks that are kept in step.
  static constexpr std::chrono::seconds clock_tolerance{1};

  // Without a check, there are only the clocks to go by.
  static Survivors of(const Erasure& erasure, const std::optional<ErasureCheck>& check) {
    if (!check) return {.after = erasure.at};
    if (check->latest >= erasure.number) return {};
    if (erasure.at + clock_tolerance < check->at) return {.after = Instant::max()};
    return {std::max(erasure.at, check->at), check->at + check->age + clock_tolerance};
  }

  [[nodiscard]] bool include(Instant click) const { return after < click && click <= through; }

  Instant after = Instant::min();
  Instant through = Instant::max();
};

}  // namespace tinyhop::visit
