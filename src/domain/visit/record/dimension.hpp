#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "domain/base/utf8.hpp"
#include "domain/link/visitor_traits.hpp"
#include "domain/visit/record/visitor_facts.hpp"

// The axes along which visits are counted. Filters, reports in every format and stored records all
// follow from this table.
namespace tinyhop::visit {

// How stored records know a dimension. They may hold numbers that are not in the table, which a
// newer version wrote, and lack some that are.
using DimensionNumber = std::uint8_t;
inline constexpr std::size_t dimension_numbers = 256;

struct Dimension {
  enum class Letters { as_given, lowered };

  DimensionNumber number;   // Never changed, and never used again.
  std::string_view name;    // Of its filter.
  std::string_view plural;  // Of its list in a report.

  // A person's value, as a constant or a part of the facts. Empty if it is unknown.
  std::string_view (*source)(const VisitorFacts&, const Agent&);
  Letters letters = Letters::as_given;
};

// When detail must go, it goes in this order.
inline constexpr auto dimensions = std::to_array<Dimension>({
    {0, "referrer", "referrers", referrer_of, Dimension::Letters::lowered},
    {1, "language", "languages", language_of, Dimension::Letters::lowered},
    {2, "browser", "browsers",
     [](const VisitorFacts&, const Agent& agent) { return agent.browser; }},
    {3, "system", "systems", [](const VisitorFacts&, const Agent& agent) { return agent.system; }},
    {4, "country", "countries",
     [](const VisitorFacts& facts, const Agent&) { return facts.country; }},
    {5, "device", "devices", [](const VisitorFacts&, const Agent& agent) { return agent.device; }},
    {6, "source", "sources", [](const VisitorFacts& facts, const Agent&) { return facts.entry; }},
    {7, "variant", "variants", variant_of},
});

// In the order of the table.
template <class T>
using PerDimension = std::array<T, dimensions.size()>;

// Its place in the table, or the table's size if it has none.
constexpr std::size_t place_of(DimensionNumber number) {
  return std::ranges::find(dimensions, number, &Dimension::number) - dimensions.begin();
}

static_assert(std::ranges::all_of(dimensions,
                                  [](const Dimension& dimension) {
                                    return &dimensions[place_of(dimension.number)] == &dimension;
                                  }),
              "each dimension needs a number of its own");

using link::other_value;  // An unknown value is empty instead.

// Whether a record may hold it.
constexpr bool is_storable(std::string_view value) {
  return utf8::is_printable(value);
}

}  // namespace tinyhop::visit
