#include "app/wiring/keygen.hpp"

#include "domain/keygen/counting_generator.hpp"
#include "domain/keygen/hash_generator.hpp"
#include "domain/keygen/pool_generator.hpp"
#include "domain/keygen/random_generator.hpp"

namespace tinyhop::app {

std::string counter_of(const Settings::Generator& generator) {
  if (generator.type == "pool") return "codes.pool." + generator.pool_order;
  return generator.type == "counter" || generator.type == "feistel" ? "codes." + generator.type
                                                                    : "";
}

Result<std::unique_ptr<Keygen>> Keygen::open(Core& core) {
  auto wired = std::make_unique<Keygen>(core);
  wired->generator_ = TRY(wired->make_generator());
  return wired;
}

Result<keygen::PoolFiller*> Keygen::filler() {
  if (!filler_) {
    return Error{Fault::invalid, "must be pool, as no other generator has one", "generator.type"};
  }
  return &*filler_;
}

Result<Keygen::Generator> Keygen::make_generator() {
  const Settings::Generator& chosen = core_.settings.generator;
  if (chosen.type == "pool") return make_pool_generator();
  if (chosen.type == "counter" || chosen.type == "feistel") {
    const auto& numbering = chosen.type == "counter" ? ascending() : shuffled(chosen.key);
    return std::make_unique<keygen::CountingGenerator>(core_.counters, counter_of(chosen),
                                                       numbering);
  }
  if (chosen.type == "hash") {
    return std::make_unique<keygen::HashGenerator>(link_count_, core_.hasher, core_.random,
                                                   core_.clock);
  }
  if (chosen.type == "simple") {
    fast_random_ = std::make_unique<keygen::FastRandom>(core_.random.number());
    return std::make_unique<keygen::RandomGenerator>(*fast_random_, chosen.length);
  }
  return std::make_unique<keygen::RandomGenerator>(core_.random, chosen.length);
}

Result<Keygen::Generator> Keygen::make_pool_generator() {
  const std::string& order = core_.settings.generator.pool_order;
  const auto& numbering =
      order == "ascending" ? ascending() : shuffled(TRY(core_.secrets.secret("code_pool")));
  auto& filler =
      filler_.emplace(pool_, core_.counters, counter_of(core_.settings.generator), numbering);
  return std::make_unique<keygen::PoolGenerator>(pool_, filler);
}

const keygen::Numbering& Keygen::ascending() {
  numbering_ = std::make_unique<keygen::Ascending>(core_.settings.generator.length);
  return *numbering_;
}

const keygen::Numbering& Keygen::shuffled(std::string key) {
  numbering_ = std::make_unique<keygen::Feistel>(core_.settings.generator.length, core_.hasher,
                                                 std::move(key));
  return *numbering_;
}

}  // namespace tinyhop::app
