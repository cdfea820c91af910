#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "domain/base/crypto.hpp"

namespace tinyhop::keygen {

// Gives each number from 0 up a code of its own: every code of the first length, then every code
// of the next, and so on. Safe from any thread.
class Numbering {
 public:
  virtual ~Numbering() = default;

  [[nodiscard]] virtual std::string code(std::int64_t number) const = 0;
};

// 00, 01, ... zz, 000, 001, ...
class Ascending final : public Numbering {
 public:
  explicit Ascending(std::size_t first_length) : first_length_(first_length) {}

  [[nodiscard]] std::string code(std::int64_t number) const override;

 private:
  std::size_t first_length_;
};

// The codes of each length in an order that only the holder of the key can tell.
class Feistel final : public Numbering {
 public:
  Feistel(std::size_t first_length, const Hasher& hasher, std::string key)
      : ascending_(first_length), hasher_(hasher), key_(std::move(key)) {}

  [[nodiscard]] std::string code(std::int64_t number) const override;

 private:
  Ascending ascending_;
  const Hasher& hasher_;
  std::string key_;
};

// The lowest `length` base62 digits of `digest`, which has 42 to give.
std::string base62_of(Digest digest, std::size_t length);

}  // namespace tinyhop::keygen
