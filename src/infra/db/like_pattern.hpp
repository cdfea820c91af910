#pragma once

#include <string>
#include <string_view>

namespace tinyhop::db {

// Matches whatever contains `text`, with a backslash as the escape.
inline std::string like_pattern(std::string_view text) {
  std::string pattern = "%";
  for (const char c : text) {
    if (c == '%' || c == '_' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern + '%';
}

}  // namespace tinyhop::db
