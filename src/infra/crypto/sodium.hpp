#pragma once

#include "domain/base/crypto.hpp"

namespace tinyhop::crypto {

// The operating system's secure randomness.
class SodiumRandom final : public Random {
 public:
  SodiumRandom();

  void fill(std::span<std::uint8_t> bytes) override;
};

class SodiumHasher final : public Hasher {
 public:
  [[nodiscard]] Digest sha256(std::string_view data) const override;
  [[nodiscard]] Digest hmac(std::string_view key, std::string_view data) const override;
  [[nodiscard]] bool equal(std::string_view a, std::string_view b) const override;
};

}  // namespace tinyhop::crypto
