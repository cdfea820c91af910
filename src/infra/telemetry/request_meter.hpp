#pragma once

#include <deque>
#include <mutex>
#include <string_view>

#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::telemetry {

// All that the metrics know of an answered request.
struct Outcome {
  std::string_view method;  // A literal; empty for one that no route has.
  std::string_view route;   // A pattern, which is a literal; empty if the request matched none.
  int status;

  [[nodiscard]] Attributes attributes() const;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

// Requests and their durations, by outcome. Safe from any thread. Only the first request with each
// outcome takes a lock or allocates.
class RequestMeter {
 public:
  void observe(const Outcome& outcome, Nanoseconds elapsed) {
    series_of(outcome).timed.observe(elapsed);
  }

  // For a request that took microseconds, of which reading the clock would be a fair share. It
  // counts in the first bucket.
  void count_instant(const Outcome& outcome) { series_of(outcome).instant.add(); }

  // Starts a series at zero. Prometheus sees no increase in one that is born with its first count.
  void expect(const Outcome& outcome) { series_of(outcome); }

  // Takes a lock. `limit` is one of the few names in the limiter's policy.
  void count_refusal(std::string_view limit);

  void measure(Snapshot& snapshot) const;

 private:
  struct Series {
    Series(const Outcome& key, Series* rest) : outcome(key), next(rest) {}

    const Outcome outcome;
    Series* const next;
    Histogram timed;
    Counter instant;
  };

  Series& series_of(const Outcome& outcome);

  // A hash table whose chains only ever grow at the head, so that readers need no lock.
  std::array<std::atomic<Series*>, 251> chains_{};

  mutable std::mutex mutex_;  // Guards the rest, and writing to `chains_`.
  std::deque<Series> all_;
  std::map<std::string, std::uint64_t> refusals_;
};

}  // namespace tinyhop::telemetry
