#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "domain/base/clock.hpp"

namespace tinyhop::limit {

enum class Mechanism {
  sliding_window,  // At most `limit` in any stretch of `window`.
  token_bucket,    // Up to `limit` at once, regained at `refill` a second.
  elastic,         // A sliding window of `limit`, or of twice the trailing average if that is more.

  // A sliding window of `share_of` what other subjects have left of the charge before it, which has
  // the same window and cost. Its own `limit` is the usual share, for when they have left all.
  share,
};

// Four fifths, or the last one. So whoever has most is refused while there is still some for
// others.
constexpr std::int64_t share_of(std::int64_t left) {
  return (4 * left + 1) / 5;
}

struct Allowance {
  std::string_view name;  // Unique, and a literal.
  Mechanism mechanism;
  std::int64_t limit;
  std::chrono::seconds window;
  std::int64_t refill = 0;
  bool per_process = false;  // Spent on an event loop, which cannot wait for a shared ledger.
};

struct Charge {
  const Allowance& allowance;
  std::string subject;  // Whose allowance it is: any bytes, or none for everyone's.
  std::int64_t cost = 1;
};

struct Refusal {
  const Charge* charge;
  std::int64_t limit;  // The one in force, which an elastic allowance may have raised.
  std::int64_t remaining;
  Duration wait;  // Until the cost fits, if it ever can.
};

// What each subject has spent. One call is one atomic decision. Safe from any thread.
class Ledger {
 public:
  virtual ~Ledger() = default;

  // Spends every charge, or none and names the one with the longest wait. No two of the charges
  // are on one allowance, and all or none are `per_process`.
  virtual std::optional<Refusal> spend(std::span<const Charge> charges) = 0;

  // Takes back the latest spending on each, as far as there is any.
  virtual void refund(std::span<const Charge> charges) = 0;
};

}  // namespace tinyhop::limit
