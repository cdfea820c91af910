#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "domain/clock.hpp"
#include "domain/ids.hpp"
#include "domain/link/visitor_traits.hpp"

// The axes along which visits are counted.
namespace tinyhop::visit {

struct Dimension {
  std::string_view name;
  std::string_view plural;
};

// Packed data knows a dimension by its place here. When detail must go, it goes in this order.
inline constexpr std::array<Dimension, 8> dimensions{{
    {"referrer", "referrers"},
    {"language", "languages"},
    {"browser", "browsers"},
    {"system", "systems"},
    {"country", "countries"},
    {"device", "devices"},
    {"source", "sources"},
    {"variant", "variants"},
}};

template <class T>
using PerDimension = std::array<T, dimensions.size()>;

using link::other_value;  // An unknown value is empty instead.

// Every time zone's hours and days are made of whole quarters of an hour.
using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;
using Day = std::chrono::sys_days;
inline constexpr std::size_t quarters_per_day = 96;

// Whose visits. The numbers are stored.
struct Subject {
  enum class Scope { link = 0, account = 1, everything = 2 };

  Scope scope = Scope::everything;
  std::int64_t id = 0;

  static Subject of(LinkId link) { return {Scope::link, static_cast<std::int64_t>(link)}; }
  static Subject of(AccountId owner) { return {Scope::account, static_cast<std::int64_t>(owner)}; }
  static Subject everything() { return {}; }

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

}  // namespace tinyhop::visit
