#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/packing.hpp"
#include "domain/visit/store/tally.hpp"

// A segment is a packed Tally. Its summary alone answers a question without a filter. That is a
// version, and then tagged fields: the timeline as (quarter, clicks, bots); the leaders as (link,
// clicks); the labels as (text, clicks); and the size of the detail. Version 1 has the three lists
// without tags, each after its count. A label's text is its dimension's number, then the value.
//
// A segment has the dimensions that its labels name, and all its people are unknown in any other.
// Its detail has for each profile the place in the summary of a label for each of those dimensions,
// by rising number, and then, as one text that a filter can skip, (quarter, clicks) for each cell.
//
// A merge keeps every field that it does not know, so a new field must make sense when repeated.
// One that a merge, a subtraction or retention would have to change must be tagged as essential.
namespace tinyhop::visit {

struct SegmentView {
  std::string_view summary;
  std::string_view detail;
};

struct Segment {
  std::int64_t cells = 0;
  std::string summary{};
  std::string detail{};

  [[nodiscard]] SegmentView view() const { return {summary, detail}; }
};

// The long tail becomes `other_value`, so that the size is bounded. Totals and times stay exact.
Segment pack(Catalog& catalog, const Tally& tally);

// Adds the segment to `tally`. If any of it cannot be read, returns false and adds nothing.
[[nodiscard]] bool unpack(SegmentView segment, Catalog& catalog, Tally& tally);

[[nodiscard]] bool is_readable(SegmentView segment);

// Holds views of the bytes that it read.
class Summary {
 public:
  struct QuarterCount {
    std::uint32_t quarter;
    std::int64_t clicks;
    std::int64_t bots;
  };
  struct Entry {
    std::string_view text;
    std::int64_t clicks;

    [[nodiscard]] DimensionNumber dimension() const {
      return static_cast<DimensionNumber>(text.front());
    }
    [[nodiscard]] std::string_view value() const { return text.substr(1); }
  };
  using Places = std::span<const std::uint32_t>;  // In `labels`, of one profile.

  // False if the bytes are damaged, or need a newer version.
  [[nodiscard]] bool read(std::string_view bytes);

  // Calls `on_cell(Places, quarter, clicks)` for each profile that is `wanted`. False if the detail
  // is damaged, or is not the whole of this summary's. What it has passed on is then void.
  [[nodiscard]] bool read_detail(std::string_view detail, auto wanted, auto on_cell) const {
    std::array<std::uint32_t, dimension_numbers> storage{};
    const std::span places(storage.data(), dimensions.count());
    std::int64_t seen = 0;
    bool has_skipped = false;
    for (Unpacker in(detail); in.more();) {
      for (auto& place : places) place = static_cast<std::uint32_t>(in.number_below(labels.size()));
      Unpacker cells(in.text());
      if (in.damaged()) return false;
      const bool is_wanted = wanted(places);
      // Where the size is not stated, only the sum of all cells shows that none is missing.
      if (!is_wanted && detail_size_) {
        has_skipped = true;
        continue;
      }
      while (cells.more()) {
        const auto quarter = static_cast<std::uint32_t>(cells.number_below(quarters_per_day));
        const std::int64_t count = cells.count();
        seen += count;
        if (cells.damaged() || seen > clicks) return false;
        if (is_wanted) on_cell(places, quarter, count);
      }
    }
    return detail.size() == detail_size_.value_or(detail.size()) && (has_skipped || seen == clicks);
  }

  std::vector<QuarterCount> timeline;
  std::vector<Counter<LinkId>::Entry> leaders;
  std::vector<Entry> labels;
  std::string unknown_fields;
  DimensionSet dimensions;
  std::int64_t clicks = 0;

 private:
  bool read_untagged(Unpacker in);
  bool read_fields(std::string_view fields);
  void read_quarter(Unpacker& in);
  void read_leader(Unpacker& in);
  void read_label(Unpacker& in);

  std::optional<std::size_t> detail_size_;
};

}  // namespace tinyhop::visit
