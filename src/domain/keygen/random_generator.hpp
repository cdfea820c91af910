#pragma once

#include <mutex>
#include <random>

#include "domain/base/crypto.hpp"
#include "domain/keygen/key_generator.hpp"

namespace tinyhop::keygen {

// The `simple` and `secure` generators, which differ in their source. Five refusals in a row show
// that a length is crowded, and all codes of this process are a character longer from then on.
class RandomGenerator final : public KeyGenerator {
 public:
  RandomGenerator(Random& random, std::size_t length) : random_(random), length_(length) {}

  Result<url::Code> next(const url::Target& target, int attempt) override;

 private:
  std::size_t length_for(int attempt);

  Random& random_;

  std::mutex mutex_;  // Guards the rest.
  std::size_t length_;
  int streak_ = 0;  // The longest run of one link's attempts that was seen at this length.
};

// Quick, and predictable for whoever has seen enough of its output.
class FastRandom final : public Random {
 public:
  explicit FastRandom(std::uint64_t seed) : engine_(seed) {}

  void fill(std::span<std::uint8_t> bytes) override;

 private:
  std::mutex mutex_;  // Guards `engine_`.
  std::mt19937_64 engine_;
};

}  // namespace tinyhop::keygen
