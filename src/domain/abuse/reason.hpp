#pragma once

#include <string>
#include <string_view>

#include "domain/base/ascii.hpp"
#include "domain/base/result.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::abuse {

inline constexpr std::size_t max_reason_length = 1000;

// Why a host is banned or a link reported, as one line that is safe to print.
inline Result<std::string> parse_reason(std::string_view text) {
  std::string reason(ascii::trim(text));
  std::ranges::replace_if(reason, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  if (!utf8::is_printable(reason)) {
    return Error{Fault::invalid, "must not contain control characters", "reason"};
  }
  if (utf8::length(reason) > max_reason_length) {
    return Error{Fault::invalid,
                 "must be at most " + std::to_string(max_reason_length) + " characters", "reason"};
  }
  return reason;
}

}  // namespace tinyhop::abuse
