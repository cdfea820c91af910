#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "domain/base/result.hpp"

namespace tinyhop {

inline Error changed_meanwhile(std::string_view what) {
  return {Fault::conflict,
          "is out of date: the " + std::string(what) + " has changed since it was read", "version"};
}

// Keeps an edit that was made from old data from undoing a newer one.
inline Result<void> check_version(std::string_view what, std::optional<std::int64_t> seen,
                                  std::int64_t current) {
  if (seen.value_or(current) == current) return {};
  return changed_meanwhile(what);
}

}  // namespace tinyhop
