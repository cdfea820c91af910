#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/visit/record/dimension.hpp"
#include "domain/visit/record/interning.hpp"
#include "domain/visit/store/subject.hpp"

namespace tinyhop::visit {

// A value of one dimension: the dimension's number in the highest byte, and a Catalog's number for
// the value in the rest. So labels sort by dimension.
enum class Label : std::uint32_t {};

// What is known of a person, in rising order. A dimension without a label is unknown.
using Profile = std::span<const Label>;

using DimensionSet = std::bitset<dimension_numbers>;

// Numbers the labels and profiles of the tallies that share it, in any dimensions.
class Catalog {
 public:
  static constexpr std::uint32_t bot = UINT32_MAX;  // In place of a profile's number.

  static DimensionNumber dimension_of(Label label) {
    return static_cast<DimensionNumber>(static_cast<std::uint32_t>(label) >> value_bits);
  }
  static Label unknown_in(DimensionNumber dimension) {
    return Label{std::uint32_t{dimension} << value_bits};
  }

  Catalog() { values_.number_of(""); }

  Label label(DimensionNumber dimension, std::string_view value);

  // The labels may come in any order, and may be unknown.
  std::uint32_t number_of_profile(std::span<const Label> labels);

  // For a profile as a batch holds it, with a value for each of `order`.
  std::uint32_t number_of_profile(std::string_view text, std::string_view order);

  // The profile that differs from another only in having this label.
  std::uint32_t number_with(std::uint32_t number, Label label);

  // Both are valid until something new is numbered.
  [[nodiscard]] std::string_view value_of(Label label) const;
  [[nodiscard]] Profile profile(std::uint32_t number) const;

  [[nodiscard]] Label label_in(std::uint32_t number, DimensionNumber dimension) const;

  // Those that some profile has, in the order in which they give up detail.
  [[nodiscard]] std::vector<DimensionNumber> dimensions_in_use() const;

 private:
  static constexpr int value_bits = 24;  // A fold's weight allows far fewer values.

  // Of the labels after the last profile, which are removed again unless they make a new one.
  std::uint32_t number_of_draft();

  Dictionary values_;
  DimensionSet in_use_;
  Numbering profile_numbers_;
  std::vector<Label> labels_;           // Of all the profiles, end to end.
  std::vector<std::size_t> starts_{0};  // Of each profile there, and of the next one.
};

// The visits of one profile in one quarter of an hour.
struct Cell {
  std::uint32_t profile;
  std::uint32_t quarter;  // Of the UTC day.
  std::int64_t count;
};

// The visits of one subject on one day.
class Tally {
 public:
  // Returns the cell's new count.
  std::int64_t add(const Cell& cell) {
    const auto number = cells_.add(std::uint64_t{cell.profile} << 8 | cell.quarter, cell.count);
    return cells_.entries()[number].count;
  }

  // Adds a link's tally to this roll-up.
  void roll_up(LinkId link, const Tally& visits);

  // Those with a count, by profile and then by quarter. So bots come last.
  [[nodiscard]] std::vector<Cell> cells() const;

  // In a roll-up, the clicks of its busiest links. A hint, as the quieter ones are forgotten.
  Counter<LinkId> leaders;

  // Of the segments that it was read from, to be written back as they are.
  std::string unknown_fields;

 private:
  Counter<std::uint64_t> cells_;
};

}  // namespace tinyhop::visit
