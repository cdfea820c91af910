#pragma once

#include <optional>

#include "domain/base/clock.hpp"

namespace tinyhop::status {

// When a count that starts at zero was last seen to rise. For one thread at a time.
class CounterWatch {
 public:
  void see(double count, Tick now) {
    if (count > count_) rose_at_ = now;
    count_ = count;
  }

  [[nodiscard]] bool rose_since(Tick time) const { return rose_at_ > time; }

 private:
  double count_ = 0;
  std::optional<Tick> rose_at_;
};

}  // namespace tinyhop::status
