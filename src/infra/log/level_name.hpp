#pragma once

#include <array>
#include <string_view>

#include "domain/base/log.hpp"

namespace tinyhop::log {

// In the order of LogLevel.
inline constexpr std::array<std::string_view, 4> level_names{"debug", "info", "warn", "error"};

constexpr std::string_view name_of(LogLevel level) {
  return level_names.at(static_cast<std::size_t>(level));
}

}  // namespace tinyhop::log
