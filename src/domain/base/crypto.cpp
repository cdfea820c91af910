#include "domain/base/crypto.hpp"

#include <bit>

namespace tinyhop {

std::uint64_t Random::number() {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  fill(bytes);
  return std::bit_cast<std::uint64_t>(bytes);
}

std::string Random::base62(std::size_t length) {
  std::string text;
  std::array<std::uint8_t, 32> bytes{};
  while (text.size() < length) {
    fill(bytes);
    for (const std::uint8_t byte : bytes) {
      // Passing over 62 and 63, rather than wrapping them, keeps the digits uniform.
      const std::size_t digit = byte % 64;
      if (digit < base62_digits.size() && text.size() < length) text += base62_digits[digit];
    }
  }
  return text;
}

std::uint64_t Digest::prefix() const {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : std::span(bytes).first<8>()) value = value << 8 | byte;
  return value;
}

std::string Digest::hex() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

}  // namespace tinyhop
