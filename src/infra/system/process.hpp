#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <stop_token>
#include <thread>

namespace tinyhop::system {

// Takes over SIGTERM and SIGINT. Make it before any thread is started, as threads inherit that.
class StopSignals {
 public:
  StopSignals();

  // Returns when one has arrived.
  void wait() const;

  // As if SIGTERM had been sent. Safe from any thread.
  static void send();

  // Whether one has arrived, or does within that time.
  [[nodiscard]] bool wait_for(std::chrono::milliseconds time) const;

 private:
  sigset_t signals_{};
};

// For a command's own work: turns those signals into a request to stop. Make it before any thread.
class StopOnSignal {
 public:
  StopOnSignal();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  StopSignals signals_;
  std::stop_source source_;
  std::jthread watch_;
};

// The usual limit of 1,024 open files is far below what a server needs, and may be raised freely.
// Returns the limit that then holds.
std::size_t raise_open_file_limit();

}  // namespace tinyhop::system
