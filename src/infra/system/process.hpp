#pragma once

#include <csignal>
#include <cstddef>

namespace tinyhop::system {

// Takes over SIGTERM and SIGINT. Make it before any thread is started, as threads inherit that.
class StopSignals {
 public:
  StopSignals();

  // Returns when one has arrived.
  void wait() const;

  // As if SIGTERM had been sent. Safe from any thread.
  static void send();

  // For work that looks now and then instead of waiting.
  [[nodiscard]] bool arrived() const;

 private:
  sigset_t signals_{};
};

// The usual limit of 1,024 open files is far below what a server needs, and may be raised freely.
// Returns the limit that then holds.
std::size_t raise_open_file_limit();

}  // namespace tinyhop::system
