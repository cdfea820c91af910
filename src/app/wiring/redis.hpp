#pragma once

#include <deque>
#include <memory>

#include "app/wiring/core.hpp"
#include "domain/limit/ledger.hpp"
#include "domain/redirect/entry.hpp"
#include "infra/redis/invalidator.hpp"
#include "infra/redis/redis_click_spill.hpp"
#include "infra/system/periodic.hpp"

namespace tinyhop::app {

// What the servers of a fleet share through Redis, and the jobs that keep it usable.
class Redis {
 public:
  // Null without `redis.url`. A Redis that cannot be reached is no failure. Call it before wiring
  // the cache in memory, which must hear of a change second, or it could be refilled from Redis.
  static Result<std::unique_ptr<Redis>> open(Core& core);

  Redis(Core& core, redis::Address address, std::string secret);

  std::unique_ptr<redirect::EntryRepo> shared_entries(redirect::EntryRepo& source,
                                                      redirect::EntryRepo& primary);
  std::unique_ptr<limit::Ledger> shared_ledger(std::unique_ptr<limit::Ledger> local);
  redis::RedisClickSpill& spill() { return spill_; }

  [[nodiscard]] bool is_up() const { return client_.is_up(); }
  const redis::Counters& counters() { return client_.counters(); }

 private:
  Core& core_;
  std::string secret_;
  std::string prefix_;  // Of every key. It differs between databases, so that they can share Redis.
  redis::Client client_;
  redis::Invalidator invalidator_{client_, prefix_, core_.database, core_.clock, core_.random};
  redis::RedisClickSpill spill_{client_, prefix_, core_.clock};
  std::deque<system::Periodic> jobs_;
};

}  // namespace tinyhop::app
