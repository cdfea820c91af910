#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What packed data is made of: numbers at seven bits a byte, lowest first, and texts that follow
// their length.
namespace tinyhop {

inline void put_number(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<char>(number | 0x80));
  bytes.push_back(static_cast<char>(number));
}

inline void put_text(std::string& bytes, std::string_view text) {
  put_number(bytes, text.size());
  bytes.append(text);
}

// Trusts nothing. After the first thing that is out of range or cut short, it is `damaged`, has
// nothing `more`, and reads zeros.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool more() const { return !rest_.empty(); }
  [[nodiscard]] bool damaged() const { return damaged_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  void require(bool condition) {
    if (condition) return;
    damaged_ = true;
    rest_ = {};
  }

  std::uint64_t number_below(std::uint64_t limit) {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && more(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte >= 0x80) continue;
      if (number < limit) return number;
      break;
    }
    require(false);
    return 0;
  }

  // Small enough that sums of them cannot overflow.
  std::int64_t count() { return static_cast<std::int64_t>(number_below(std::uint64_t{1} << 40)); }

  // Of something that takes at least a byte for each.
  std::size_t length() {
    const std::size_t length = number_below(SIZE_MAX);
    require(length <= rest_.size());
    return damaged_ ? 0 : length;
  }

  std::string_view text() {
    const std::size_t size = length();
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return text;
  }

 private:
  std::string_view rest_;
  bool damaged_ = false;
};

}  // namespace tinyhop
