#pragma once

#include <chrono>
#include <cstdint>
#include <utility>

#include "domain/base/clock.hpp"
#include "domain/base/ids.hpp"

// Whose visits are counted together, and over what times.
namespace tinyhop::visit {

// Every time zone's hours and days are made of whole quarters of an hour.
using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;
using Day = std::chrono::sys_days;
inline constexpr std::size_t quarters_per_day = 96;

// The numbers are stored.
struct Subject {
  enum class Scope { link = 0, account = 1, everything = 2 };

  Scope scope = Scope::everything;
  std::int64_t id = 0;

  static Subject of(LinkId link) { return {Scope::link, std::to_underlying(link)}; }
  static Subject of(AccountId owner) { return {Scope::account, std::to_underlying(owner)}; }
  static Subject everything() { return {}; }

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

}  // namespace tinyhop::visit
