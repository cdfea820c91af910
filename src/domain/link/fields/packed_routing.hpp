#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/packing.hpp"
#include "domain/link/options.hpp"

// How rules and variants are stored. A list is its items, each as a text. A rule or a variant is a
// tagged record in which every field is essential, since each has a say in where a visitor goes.
namespace tinyhop::link {

// A rule or a variant, read in place. The conditions that are lists are still packed.
struct RoutingView {
  std::string_view name{};
  std::string_view url{};
  std::uint64_t weight = 0;
  std::string_view devices{};
  std::string_view systems{};
  std::string_view languages{};
  std::string_view countries{};
  std::string_view parameter{};
  std::string_view parameter_value{};
  std::optional<Instant> from{};
  std::optional<Instant> until{};

  // Takes the next item of a list, which is then damaged if the item is. Allocates nothing.
  static RoutingView take(Unpacker& list);

  [[nodiscard]] Rule<url::Target> to_rule() const;
  [[nodiscard]] Variant<url::Target> to_variant() const;
};

std::string pack_list(const std::vector<std::string>& texts);
std::string pack_list(const std::vector<Rule<url::Target>>& rules);
std::string pack_list(const std::vector<Variant<url::Target>>& variants);

std::vector<std::string> unpack_texts(std::string_view list);

// A time is stored as Unix milliseconds, and one before 1970 as 0.
inline constexpr std::uint64_t stored_time_limit = std::uint64_t{1} << 50;
std::uint64_t stored_time(Instant time);

}  // namespace tinyhop::link
