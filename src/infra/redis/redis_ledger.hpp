#pragma once

#include <memory>

#include "domain/base/crypto.hpp"
#include "domain/limit/ledger.hpp"
#include "infra/redis/client.hpp"

namespace tinyhop::redis {

// The ledger of the whole fleet. What Redis cannot decide, `local` does. That one also hears of
// what Redis admitted, so an outage gives nobody a fresh allowance.
class RedisLedger final : public limit::Ledger {
 public:
  struct Options {
    std::string prefix;
    std::string secret;  // Keeps addresses and user names out of Redis.
  };

  RedisLedger(std::unique_ptr<limit::Ledger> local, Client& client, const Hasher& hasher,
              Options options)
      : local_(std::move(local)), client_(client), hasher_(hasher), options_(std::move(options)) {}

  std::optional<limit::Refusal> spend(std::span<const limit::Charge> charges) override;
  void refund(std::span<const limit::Charge> charges) override;

 private:
  Result<Words> decide(const char* action, std::span<const limit::Charge> charges);

  std::unique_ptr<limit::Ledger> local_;
  Client& client_;
  const Hasher& hasher_;
  Options options_;
};

}  // namespace tinyhop::redis
