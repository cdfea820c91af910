#include "infra/db/sqlite/write_lock_wait.hpp"

#include "infra/system/system_clock.hpp"

namespace tinyhop::db::sqlite {

void WriteLockWait::set_limits(const LockLimits& limits) {
  const std::scoped_lock lock(mutex_);
  limits_ = limits;
}

bool WriteLockWait::goes_on() {
  // With no try for so long, the lock may have been free meanwhile. A server tries every 2 s.
  constexpr std::chrono::seconds longest_gap(5);
  const std::scoped_lock lock(mutex_);
  const Tick now = system::SystemClock().tick();
  if (!first_refusal_ || now - last_refusal_ > longest_gap) first_refusal_ = now;
  last_refusal_ = now;
  return now - *first_refusal_ < limits_.patience && now < limits_.deadline;
}

void WriteLockWait::end() {
  const std::scoped_lock lock(mutex_);
  first_refusal_.reset();
}

bool WriteLockWait::is_past_deadline() {
  const std::scoped_lock lock(mutex_);
  return system::SystemClock().tick() >= limits_.deadline;
}

}  // namespace tinyhop::db::sqlite
