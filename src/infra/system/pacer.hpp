#pragma once

#include <chrono>
#include <thread>

namespace tinyhop::system {

// Makes one bulk job share its core with redirects. A low priority is not enough for that, as the
// kernel may leave a request waiting until its next tick. For one thread at a time.
class Pacer {
 public:
  // For the job to call often, but never with a lock or a transaction. While other threads want
  // its core, it sleeps between short runs, and leaves the job at least a fifth of the time.
  void rest();

  // Whether the job has lately had to compete for its core.
  [[nodiscard]] bool is_contended() const { return Steady::now() < contended_until_; }

 private:
  using Steady = std::chrono::steady_clock;

  void look_for_rivals(Steady::time_point now);

  Steady::time_point next_rest_;
  Steady::time_point next_look_;
  Steady::time_point contended_until_;
  std::thread::id thread_;  // Whose preemptions were counted.
  long preemptions_ = 0;
  long pressure_ = 0;
};

// For a thread that does nothing but bulk work. It cannot be undone.
void lower_thread_priority();

}  // namespace tinyhop::system
