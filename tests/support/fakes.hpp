#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/crypto.hpp"
#include "domain/base/log.hpp"
#include "support/seed.hpp"

namespace tinyhop::testing {

// Stands still at 2027-01-01T00:00:00Z until a test moves it.
class FakeClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override { return now_; }
  [[nodiscard]] Tick tick() const override { return tick_; }

  void advance(Duration by) {
    now_ = now() + by;
    tick_ = tick() + by;
  }

  // Moves calendar time alone, as an operator or NTP would.
  void set(Instant now) { now_ = now; }

 private:
  std::atomic<Instant> now_{std::chrono::sys_days{std::chrono::year{2027} / 1 / 1}};
  std::atomic<Tick> tick_{Tick{std::chrono::hours(1000)}};
};

class SeededRandom final : public Random {
 public:
  explicit SeededRandom(std::uint64_t seed = test_seed()) : engine_(seed) {}

  void fill(std::span<std::uint8_t> bytes) override {
    const std::scoped_lock lock(mutex_);
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(engine_());
  }

 private:
  std::mutex mutex_;
  std::mt19937_64 engine_;
};

class RecordingLog final : public Log {
 public:
  void write(LogLevel /*level*/, std::string_view message, Fields /*fields*/) override {
    const std::scoped_lock lock(mutex_);
    messages_.emplace_back(message);
  }

  std::size_t count(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count(messages_, message);
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

// Whether `condition` comes true within ten seconds.
bool eventually(auto condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

// Runs `work(0)` to `work(count - 1)`, each on its own thread, and waits for them.
void in_parallel(int count, auto work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
}

}  // namespace tinyhop::testing
