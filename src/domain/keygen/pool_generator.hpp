#pragma once

#include <mutex>

#include "domain/keygen/key_generator.hpp"
#include "domain/keygen/pool_filler.hpp"

namespace tinyhop::keygen {

// The `pool` generator. Its batches grow with use, as what a process holds at its end is lost.
class PoolGenerator final : public KeyGenerator {
 public:
  PoolGenerator(PoolRepo& pool, PoolFiller& filler) : pool_(pool), filler_(filler) {}

  Result<url::Code> next(const url::Target& target, int attempt) override;

 private:
  Result<void> claim_batch();

  PoolRepo& pool_;
  PoolFiller& filler_;

  std::mutex mutex_;              // Guards the rest.
  std::vector<PooledCode> held_;  // The next one is last.
  std::int64_t batch_size_ = 1;
};

}  // namespace tinyhop::keygen
