#pragma once

#include <stop_token>

#include "domain/base/sequence.hpp"
#include "domain/keygen/numbering.hpp"
#include "domain/keygen/pool_repo.hpp"
#include "domain/url/code.hpp"

namespace tinyhop::keygen {

// Makes the pool's codes. They come from a counter even when their order is random, so none is
// made again while an instance holds it unused. Any number of fillers may run at once.
class PoolFiller {
 public:
  static constexpr std::int64_t step = 1000;

  PoolFiller(PoolRepo& pool, CounterRepo& counters, std::string counter, const Numbering& numbering)
      : pool_(pool), counters_(counters), counter_(std::move(counter)), numbering_(numbering) {}

  // Adds from one to `step` codes, and returns how many.
  Result<std::int64_t> add_some();

  // If the pool is below `low_water`, fills it to twice that. Returns how many codes it added.
  Result<std::int64_t> top_up(std::int64_t low_water, const std::stop_token& stop = {});

  // Puts codes that are free again at the front of the pool.
  Result<void> recycle(std::span<const url::Code> codes);

 private:
  PoolRepo& pool_;
  CounterRepo& counters_;
  std::string counter_;
  const Numbering& numbering_;
};

}  // namespace tinyhop::keygen
