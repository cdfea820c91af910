#include "domain/base/sequence.hpp"

#include <algorithm>

namespace tinyhop {

Result<std::int64_t> Sequence::next(std::int64_t gap) {
  constexpr std::int64_t largest_block = 4096;
  const std::scoped_lock lock(mutex_);
  if (const std::int64_t beyond = next_ + gap - end_; beyond < 0) {
    next_ += gap;
  } else {
    next_ = TRY(counters_.claim(name_, beyond + block_size_)) + beyond;
    end_ = next_ + block_size_;
    block_size_ = std::min(block_size_ * 8, largest_block);
  }
  return next_++;
}

}  // namespace tinyhop
