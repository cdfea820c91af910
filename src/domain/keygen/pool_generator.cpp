#include "domain/keygen/pool_generator.hpp"

#include <algorithm>

namespace tinyhop::keygen {

Result<url::Code> PoolGenerator::next(const url::Target& /*target*/, int attempt) {
  const std::scoped_lock lock(mutex_);
  // An import may have taken the whole batch since it was claimed.
  if (attempt > 1) held_ = TRY(pool_.not_taken(held_));
  while (held_.empty()) TRY(claim_batch());

  auto code = url::Code::trusted(std::move(held_.back().text));
  held_.pop_back();
  return code;
}

Result<void> PoolGenerator::claim_batch() {
  constexpr std::int64_t largest_batch = 512;
  const auto claimed = TRY(pool_.claim(batch_size_));
  if (claimed.empty()) {
    TRY(filler_.add_some());
    return {};
  }
  batch_size_ = std::min(batch_size_ * 8, largest_batch);
  held_ = TRY(pool_.not_taken(claimed));
  std::ranges::reverse(held_);
  return {};
}

}  // namespace tinyhop::keygen
