#include "infra/system/bulk_work.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

namespace tinyhop::system {
namespace {

class BulkPace {
 public:
  void offer_core() {
    const Steady::time_point now = Steady::now();
    if (now < next_offer_) return;
    if (now >= next_look_) look_for_rivals(now);
    if (now >= contended_until_) {
      next_offer_ = next_look_;
      return;
    }
    std::this_thread::sleep_for(turn);
    const Steady::time_point back = Steady::now();
    next_offer_ = back + std::max<Steady::duration>(turn, (back - now) / 4);
  }

  [[nodiscard]] bool is_giving_way() const { return Steady::now() < contended_until_; }

 private:
  using Steady = std::chrono::steady_clock;

  static constexpr std::chrono::microseconds turn{50};

  // An idle server's timers take the core about 50 times a second, and traffic far more often. So
  // each loss of it adds to a pressure, of which one is forgiven at every interval.
  void look_for_rivals(Steady::time_point now) {
    constexpr std::chrono::milliseconds interval(10);
    constexpr std::chrono::milliseconds caution(500);
    constexpr long high_pressure = 8;
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    const long forgiven = 1 + (now - next_look_) / interval;
    pressure_ = std::clamp(pressure_ - forgiven, 0L, high_pressure) + usage.ru_nivcsw -
                std::exchange(preemptions_, usage.ru_nivcsw);
    if (pressure_ >= high_pressure) contended_until_ = now + caution;
    next_look_ = now + interval;
  }

  Steady::time_point next_offer_;
  Steady::time_point next_look_;
  Steady::time_point contended_until_;
  long preemptions_ = 0;
  long pressure_ = 0;
};

thread_local std::optional<BulkPace> bulk_pace;

}  // namespace

// On Linux, a priority is one thread's.
void give_way_to_servers() {
  if (bulk_pace) return;
  bulk_pace.emplace();
  setpriority(PRIO_PROCESS, 0, std::max(5, getpriority(PRIO_PROCESS, 0)));
}

void offer_core() {
  if (bulk_pace) bulk_pace->offer_core();
}

bool is_giving_way() {
  return bulk_pace && bulk_pace->is_giving_way();
}

}  // namespace tinyhop::system
