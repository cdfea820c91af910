#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tinyhop {

inline constexpr std::string_view base62_digits =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// A source of random bytes. Safe from any thread.
class Random {
 public:
  virtual ~Random() = default;

  virtual void fill(std::span<std::uint8_t> bytes) = 0;

  std::uint64_t number();

  // `length` base62 digits, each equally likely.
  std::string base62(std::size_t length);
};

struct Digest {
  std::array<std::uint8_t, 32> bytes{};

  // The first eight bytes, the same on every machine.
  [[nodiscard]] std::uint64_t prefix() const;
  [[nodiscard]] std::string hex() const;

  friend bool operator==(const Digest&, const Digest&) = default;
};

// Safe from any thread.
class Hasher {
 public:
  virtual ~Hasher() = default;

  [[nodiscard]] virtual Digest sha256(std::string_view data) const = 0;
  [[nodiscard]] virtual Digest hmac(std::string_view key, std::string_view data) const = 0;

  // Takes the same time wherever two secrets of one length differ.
  [[nodiscard]] virtual bool equal(std::string_view a, std::string_view b) const = 0;
};

}  // namespace tinyhop
