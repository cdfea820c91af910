#include "domain/keygen/random_generator.hpp"

#include <algorithm>
#include <cstring>

namespace tinyhop::keygen {

Result<url::Code> RandomGenerator::next(const url::Target& /*target*/, int attempt) {
  return url::Code::trusted(random_.base62(length_for(attempt)));
}

// The streak starts again with each new length, so that the many links of a batch, which all ran
// into the old one, add one character between them and not one each.
std::size_t RandomGenerator::length_for(int attempt) {
  constexpr int tries_per_length = 5;
  const int step = attempt % tries_per_length;
  const std::scoped_lock lock(mutex_);
  if (attempt > 0 && step == 0 && streak_ == tries_per_length) {
    length_ = std::min(length_ + 1, url::Code::max_characters);
    streak_ = 0;
  }
  if (step == streak_) ++streak_;
  return length_;
}

void FastRandom::fill(std::span<std::uint8_t> bytes) {
  const std::scoped_lock lock(mutex_);
  while (!bytes.empty()) {
    const std::uint64_t word = engine_();
    const std::size_t size = std::min(bytes.size(), sizeof word);
    std::memcpy(bytes.data(), &word, size);
    bytes = bytes.subspan(size);
  }
}

}  // namespace tinyhop::keygen
