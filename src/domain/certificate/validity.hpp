#pragma once

#include <algorithm>

#include "domain/base/clock.hpp"

namespace tinyhop::certificate {

// The time in which a certificate is believed. That may be six days or a year, so all that is
// decided by it goes by fractions.
struct Validity {
  Instant from;
  Instant until;

  [[nodiscard]] Duration life() const { return until - from; }

  // With a third of its life left, or with half of a short one, so that days remain to put a
  // failure right.
  [[nodiscard]] Instant renewal() const {
    return until - life() / (life() < std::chrono::days(10) ? 2 : 3);
  }

  // Whether it should have been replaced a while ago, by whoever renews it.
  [[nodiscard]] bool is_ending(Instant now) const {
    return until - now < std::min<Duration>(life() / 4, std::chrono::days(21));
  }
};

}  // namespace tinyhop::certificate
