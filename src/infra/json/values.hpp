#pragma once

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include <optional>
#include <string_view>

#include "infra/system/time_text.hpp"

namespace tinyhop::json {

inline boost::json::value time_or_null(std::optional<Instant> instant) {
  return instant ? boost::json::value(system::to_rfc3339(*instant)) : nullptr;
}

inline boost::json::value text_or_null(std::string_view text) {
  return text.empty() ? nullptr : boost::json::value(text);
}

boost::json::array array_of(const auto& items, auto to_value) {
  boost::json::array array;
  array.reserve(items.size());
  for (const auto& item : items) array.emplace_back(to_value(item));
  return array;
}

}  // namespace tinyhop::json
