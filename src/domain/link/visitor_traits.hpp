#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "domain/base/ascii.hpp"

// The words for what is known of a visitor, which a link's rules and its statistics share.
namespace tinyhop::link {

inline constexpr std::array<std::string_view, 4> device_names{"desktop", "mobile", "tablet", "tv"};
inline constexpr std::array<std::string_view, 6> system_names{"Android", "ChromeOS", "iOS",
                                                              "Linux",   "macOS",    "Windows"};

// In statistics, the value of whatever is too rare, too odd or too old to be named.
inline constexpr std::string_view other_value = "other";

using CountryCode = std::array<char, 2>;

// Two letters in upper case. `XX`, which proxies send for an unknown country, is none.
inline std::optional<CountryCode> country_code_of(std::string_view text) {
  if (text.size() != 2 || !std::ranges::all_of(text, ascii::is_letter)) return std::nullopt;
  if (ascii::equal_ignoring_case(text, "xx")) return std::nullopt;
  const auto upper = [](char c) { return static_cast<char>(ascii::lower(c) - 'a' + 'A'); };
  return CountryCode{upper(text[0]), upper(text[1])};
}

}  // namespace tinyhop::link
