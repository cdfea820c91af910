#include "infra/redis/redis_ledger.hpp"

#include <tuple>

#include "domain/base/ascii.hpp"

namespace tinyhop::redis {
namespace {

const char* name_in_script(limit::Mechanism mechanism) {
  switch (mechanism) {
    case limit::Mechanism::token_bucket: return "bucket";
    case limit::Mechanism::elastic: return "elastic";
    case limit::Mechanism::share: return "share";
    case limit::Mechanism::sliding_window: break;
  }
  return "window";
}

limit::Refusal refusal_in(const Words& reply, std::span<const limit::Charge> charges) {
  const auto number = [&](std::size_t index) {
    return ascii::to_integer<std::int64_t>(reply.at(index)).value();
  };
  const limit::Charge& charge = charges[number(1) - 1];
  return {&charge, number(2), number(3),
          charge.cost > number(2) ? Duration::max() : Duration(number(4))};
}

}  // namespace

std::optional<limit::Refusal> RedisLedger::spend(std::span<const limit::Charge> charges) {
  if (charges.front().allowance.per_process) return local_->spend(charges);

  const Result<Words> reply = decide("spend", charges);
  if (reply && reply->at(0) == "refused") return refusal_in(*reply, charges);
  const std::optional<limit::Refusal> local_refusal = local_->spend(charges);
  if (reply && reply->at(0) == "done") return std::nullopt;

  if (reply) client_.report_overflow("a limit has too many clients to count");
  ++client_.counters().local_decisions;
  return local_refusal;
}

void RedisLedger::refund(std::span<const limit::Charge> charges) {
  local_->refund(charges);
  std::ignore = decide("refund", charges);
}

Result<Words> RedisLedger::decide(const char* action, std::span<const limit::Charge> charges) {
  Words keys{options_.prefix + "limits:clock"};
  Words arguments{action};
  for (const auto& [allowance, subject, cost] : charges) {
    keys.push_back(options_.prefix + "limits:" + std::string(allowance.name));
    arguments.insert(arguments.end(),
                     {hasher_.hmac(options_.secret, subject).hex().substr(0, 24),
                      name_in_script(allowance.mechanism), std::to_string(allowance.limit),
                      std::to_string(Duration(allowance.window).count()),
                      std::to_string(allowance.refill), std::to_string(cost)});
  }
  return client_.run("limits.lua", keys, arguments);
}

}  // namespace tinyhop::redis
