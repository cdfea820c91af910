#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tinyhop::visit {

// A 64-bit hash of some texts, at sixteen bytes to a multiplication: hashing a request's headers is
// most of what recording a click costs. It differs in every run, so it cannot be stored, and
// visitors cannot prepare texts that collide.
class Fingerprint {
 public:
  Fingerprint& add(std::uint64_t number) {
    mix(number, 0);
    return *this;
  }

  Fingerprint& add(std::string_view text) {
    state_ += text.size();
    for (; text.size() > 16; text.remove_prefix(16)) mix(word_at(text, 0), word_at(text, 8));
    if (text.size() >= 8) {
      mix(word_at(text, 0), word_at(text, text.size() - 8));
      return *this;
    }
    std::uint64_t tail = 0;
    for (const char c : text) tail = tail << 8 | static_cast<std::uint8_t>(c);
    return add(tail);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

  // The loader places the program at random.
  static std::uint64_t salt() {
    return reinterpret_cast<std::uintptr_t>(&golden_ratio) * golden_ratio;
  }

  static std::uint64_t word_at(std::string_view text, std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, sizeof(word));
    return word;
  }

  void mix(std::uint64_t first, std::uint64_t second) {
    const auto product = static_cast<__uint128_t>(first ^ salt()) * (second ^ state_);
    state_ = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }

  std::uint64_t state_ = ~salt();
};

}  // namespace tinyhop::visit
