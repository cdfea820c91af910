#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "domain/base/log.hpp"
#include "infra/db/connection.hpp"
#include "infra/db/postgres/address.hpp"

namespace tinyhop::db::postgres {

// Decides, on a thread and a connection of its own, which of a URL's hosts is the server and
// whether it is up. So a slow statement is told from a dead server, and no request ever waits for
// a reconnection. Safe from any thread.
class Watchdog {
 public:
  // A stretch of time in which one host has been the server without a break.
  struct Era {
    std::uint64_t number;
    Host host;
  };

  Watchdog(const Address& address, Duration patience, Log& log)
      : address_(address), patience_(patience), log_(log) {}

  // Makes the first attempt, and returns its outcome. After a failure it keeps trying.
  Result<void> start();

  // Throws a Failure while the server is down.
  [[nodiscard]] Era era() const;

  [[nodiscard]] bool is_current(std::uint64_t era) const { return era == era_; }

  // False from a doubt until the server has answered.
  [[nodiscard]] bool is_responsive() const { return !doubted_; }

  // Asks for a check.
  void doubt();

 private:
  void watch(const std::stop_token& stop);
  Result<void> check();
  void ping();
  void reconnect();

  const Address& address_;
  Duration patience_;
  Log& log_;
  std::unique_ptr<Connection> sentinel_;  // Belongs to the thread.

  mutable std::mutex mutex_;  // Guards `host_`, and writes to the atomics.
  std::condition_variable_any alarm_;
  std::optional<Host> host_;  // None while the server is down.
  std::atomic<std::uint64_t> era_ = 0;
  std::atomic<bool> doubted_ = true;
  std::jthread thread_;
};

}  // namespace tinyhop::db::postgres
