#pragma once

#include <chrono>

namespace tinyhop {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;
using Tick = std::chrono::time_point<std::chrono::steady_clock, Duration>;

// Safe from any thread, and cheap enough for the redirect path.
class Clock {
 public:
  virtual ~Clock() = default;

  // Calendar time, for what is stored or shown. It may jump either way.
  [[nodiscard]] virtual Instant now() const = 0;

  // Time that only moves forward, for lifetimes and rates inside this process.
  [[nodiscard]] virtual Tick tick() const = 0;
};

}  // namespace tinyhop
