#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "domain/base/clock.hpp"
#include "domain/base/log.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::system {

// Runs a job on its own thread, with a pause before each run, until destroyed. A failure is logged
// when it starts and when it ends, and the job is simply run again.
class Periodic {
 public:
  using Job = std::function<Result<void>(const std::stop_token&)>;

  // `name` is at most 15 characters.
  Periodic(const char* name, Duration pause, Log& log, Job job);

  // Cuts the current or the next pause short. Safe from any thread.
  void wake();

 private:
  void run(const std::stop_token& stop);
  bool pause(const std::stop_token& stop);

  const char* name_;
  Duration pause_;
  Log& log_;
  Job job_;

  std::mutex mutex_;  // Guards `woken_`.
  std::condition_variable_any alarm_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace tinyhop::system
