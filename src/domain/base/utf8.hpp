#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "domain/base/ascii.hpp"

// What can be known of UTF-8 text without Unicode's tables. Allocates nothing.
namespace tinyhop::utf8 {

constexpr bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return ascii::is_ascii(c); });
}

// The C0 and C1 controls, and DEL.
constexpr bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f);
}

// Removes the first code point from `text` and returns it. Nothing, and `text` as it was, at the
// end or at a sequence that is cut short, overlong, a surrogate or out of range.
constexpr std::optional<char32_t> take(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) {
    text.remove_prefix(1);
    return lead;
  }

  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return std::nullopt;
  char32_t c = lead & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return std::nullopt;
    c = (c << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (c < smallest[size - 2] || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff)) return std::nullopt;
  text.remove_prefix(size);
  return c;
}

// Whether `text` is UTF-8 and `accept` holds for each of its code points.
constexpr bool all_of(std::string_view text, auto accept) {
  if (is_ascii(text)) return std::ranges::all_of(text, accept);
  while (const auto c = take(text)) {
    if (!accept(*c)) return false;
  }
  return text.empty();
}

constexpr bool is_valid(std::string_view text) {
  return all_of(text, [](char32_t) { return true; });
}

// Whether `text` is UTF-8 without control characters.
constexpr bool is_printable(std::string_view text) {
  return all_of(text, [](char32_t c) { return !is_control(c); });
}

// The number of code points in `text`, which must be UTF-8.
constexpr std::size_t length(std::string_view text) {
  return std::ranges::count_if(
      text, [](char c) { return std::countl_one(static_cast<unsigned char>(c)) != 1; });
}

}  // namespace tinyhop::utf8
