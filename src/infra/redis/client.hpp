#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

#include "domain/base/log.hpp"
#include "infra/redis/connection.hpp"

namespace tinyhop::redis {

// Since the process started.
struct Counters {
  using Counter = std::atomic<std::int64_t>;

  Counter hits = 0;             // Lookups that Redis answered.
  Counter misses = 0;           // Lookups that went to the database, to be stored in Redis.
  Counter bypasses = 0;         // Lookups that went to the database as if there were no Redis.
  Counter failures = 0;         // Calls and attempts to connect.
  Counter local_decisions = 0;  // Of limits, because Redis could not decide.
  Counter parked_clicks = 0;
  Counter recovered_clicks = 0;
  Counter overflows = 0;  // Calls that Redis, or our share of it, had no room for.
};

// A fixed number of connections that fail as one. Safe from any thread.
//
// The first failure closes them all, and from then on every call fails at once. Only `tend` opens
// them, so no caller ever waits for a name, a handshake or a Redis that is known to be gone.
class Client {
 public:
  Client(Address address, Duration timeout, const Clock& clock, Log& log)
      : address_(std::move(address)), timeout_(timeout), clock_(clock), log_(log) {}

  Result<Words> send(const Words& command);
  Result<Words> run(std::string_view script, const Words& keys, const Words& arguments);

  // Tries a connection, or reopens them all. For one thread, to call a few times a second.
  void tend();

  // Counts, and logs at most every ten seconds.
  void report_overflow(std::string_view cause);

  [[nodiscard]] bool is_up() const { return is_up_; }
  [[nodiscard]] Duration timeout() const { return timeout_; }
  Counters& counters() { return counters_; }

 private:
  Result<Words> lend(const std::function<Result<Words>(Connection&)>& call);
  Result<void> connect();

  // Needs `mutex_`.
  void go_down(const Error& cause);

  Address address_;
  Duration timeout_;
  const Clock& clock_;
  Log& log_;
  Counters counters_;
  std::atomic<Tick> quiet_until_{};

  std::mutex mutex_;  // Guards the rest. `is_up_` may be read without it.
  std::condition_variable changed_;
  std::deque<Connection> idle_;  // Taken in turn, so that none idles until Redis closes it.
  std::atomic<bool> is_up_ = false;
  bool has_warned_ = false;
  std::uint64_t outages_ = 0;  // Tells a connection that was lent before the last one.
};

}  // namespace tinyhop::redis
