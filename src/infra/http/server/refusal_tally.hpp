#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "domain/base/clock.hpp"
#include "domain/base/log.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::http {

// Counts the times that a client was refused more of one shared thing, and warns of them at most
// once a minute. Safe from any thread.
class RefusalTally {
 public:
  // `share` is a literal.
  RefusalTally(std::string_view share, Log& log) : share_(share), log_(log) {}

  void add(Tick now) {
    const std::uint64_t total = ++total_;
    Tick due = next_warning_;
    if (now >= due && next_warning_.compare_exchange_strong(due, now + std::chrono::minutes(1))) {
      log_.warn("a client was refused more than its share", {{"share", share_}, {"total", total}});
    }
  }

  void measure(telemetry::Snapshot& snapshot) const {
    constexpr telemetry::Metric refusals{
        "tinyhop.share.refusals", telemetry::Metric::Kind::counter, "{request}",
        "Requests and connections given up because their client held more than its share."};
    snapshot.add(refusals, total_.load(), {{"share", share_}});
  }

 private:
  std::string_view share_;
  Log& log_;
  std::atomic<std::uint64_t> total_ = 0;
  std::atomic<Tick> next_warning_ = Tick::min();
};

}  // namespace tinyhop::http
