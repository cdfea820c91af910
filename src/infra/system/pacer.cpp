#include "infra/system/pacer.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

namespace tinyhop::system {

void Pacer::rest() {
  constexpr std::chrono::microseconds turn(50);
  const Steady::time_point now = Steady::now();
  if (now < next_rest_) return;
  if (now >= next_look_) look_for_rivals(now);
  if (now >= contended_until_) {
    next_rest_ = next_look_;
    return;
  }
  std::this_thread::sleep_for(turn);
  const Steady::time_point back = Steady::now();
  next_rest_ = back + std::max<Steady::duration>(turn, (back - now) / 4);
}

// An idle server's timers take the core about 50 times a second, and traffic far more often. So
// each loss of it adds to a pressure, of which one is forgiven at every interval.
void Pacer::look_for_rivals(Steady::time_point now) {
  constexpr std::chrono::milliseconds interval(10);
  constexpr std::chrono::milliseconds caution(500);
  constexpr long high_pressure = 8;
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  const long losses = usage.ru_nivcsw - std::exchange(preemptions_, usage.ru_nivcsw);
  const std::thread::id thread = std::this_thread::get_id();
  if (std::exchange(thread_, thread) == thread) {
    const long forgiven = 1 + (now - next_look_) / interval;
    pressure_ = std::max(std::min(pressure_, high_pressure) + losses - forgiven, 0L);
    if (pressure_ >= high_pressure) contended_until_ = now + caution;
  }
  next_look_ = now + interval;
}

// On Linux, a priority is one thread's.
void lower_thread_priority() {
  setpriority(PRIO_PROCESS, 0, std::max(5, getpriority(PRIO_PROCESS, 0)));
}

}  // namespace tinyhop::system
