#pragma once

#include <mutex>
#include <optional>

#include "infra/db/driver.hpp"

namespace tinyhop::db::sqlite {

// A process's one wait for a write lock that another has. It runs from the first refusal until any
// write gets the lock, so writes that are queued, here or further up, do not each wait in turn.
// Once its patience is spent, each write gets one try. Safe from any thread.
class WriteLockWait {
 public:
  void set_limits(const LockLimits& limits);

  // Notes a refusal, and says whether to try again.
  bool goes_on();

  // For a write that has got the lock.
  void end();

  // Whether no wait of any kind may go on.
  [[nodiscard]] bool is_past_deadline();

 private:
  std::mutex mutex_;  // Guards the rest.
  LockLimits limits_;
  std::optional<Tick> first_refusal_;
  Tick last_refusal_;
};

}  // namespace tinyhop::db::sqlite
