#pragma once

#include "domain/base/clock.hpp"

namespace tinyhop::system {

class SystemClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override {
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
  }

  [[nodiscard]] Tick tick() const override {
    return std::chrono::floor<Duration>(std::chrono::steady_clock::now());
  }
};

}  // namespace tinyhop::system
