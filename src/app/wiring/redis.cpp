#include "app/wiring/redis.hpp"

#include <tuple>

#include "infra/redis/redis_entry_repo.hpp"
#include "infra/redis/redis_ledger.hpp"

namespace tinyhop::app {

Result<std::unique_ptr<Redis>> Redis::open(Core& core) {
  std::optional<redis::Address> address = redis::Address::parse(core.settings.redis.url);
  if (!address) return nullptr;
  std::string secret = TRY(core.secrets.secret("redis"));
  return std::make_unique<Redis>(core, std::move(*address), std::move(secret));
}

Redis::Redis(Core& core, redis::Address address, std::string secret)
    : core_(core),
      secret_(std::move(secret)),
      prefix_("tinyhop:" + core.hasher.sha256(secret_).hex().substr(0, 8) + ':'),
      client_(std::move(address), core.settings.redis.timeout, core.clock, core.log) {
  using namespace std::chrono_literals;
  core.changes.subscribe(invalidator_);
  // So that Redis serves the first request. If this fails, the jobs try again.
  client_.tend();
  std::ignore = invalidator_.catch_up();

  jobs_.emplace_back("redis", 250ms, core.log, [this](const auto& /*stop*/) -> Result<void> {
    client_.tend();
    return {};
  });
  jobs_.emplace_back("redis-changes", 25ms, core.log,
                     [this](const auto& /*stop*/) { return invalidator_.catch_up(); });
}

std::unique_ptr<redirect::EntryRepo> Redis::shared_entries(redirect::EntryRepo& source,
                                                           redirect::EntryRepo& primary) {
  return std::make_unique<redis::RedisEntryRepo>(
      redis::RedisEntryRepo::Ports{source, primary, client_, invalidator_, core_.clock,
                                   core_.random},
      core_.settings.redis.ttl);
}

std::unique_ptr<limit::Ledger> Redis::shared_ledger(std::unique_ptr<limit::Ledger> local) {
  return std::make_unique<redis::RedisLedger>(std::move(local), client_, core_.hasher,
                                              redis::RedisLedger::Options{prefix_, secret_});
}

}  // namespace tinyhop::app
