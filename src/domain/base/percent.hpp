#pragma once

#include <string>
#include <string_view>

#include "domain/base/ascii.hpp"

// Percent-encoding, as URLs use it.
namespace tinyhop::percent {

// Escapes every byte that `keep` does not accept.
std::string encode(std::string_view text, auto keep) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  encoded.reserve(text.size());
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (keep(c)) {
      encoded += c;
    } else {
      encoded += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return encoded;
}

// Replaces `decoded` with `text` unescaped. A `%` without two hex digits stays, as in a browser.
inline void decode_into(std::string& decoded, std::string_view text) {
  decoded.clear();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escape = text[at] == '%' && at + 2 < text.size();
    const auto byte =
        escape ? ascii::to_integer<unsigned char>(text.substr(at + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[at];
    if (byte) at += 2;
  }
}

inline std::string decode(std::string_view text) {
  std::string decoded;
  decode_into(decoded, text);
  return decoded;
}

}  // namespace tinyhop::percent
