#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "domain/packing.hpp"
#include "domain/visit/tally.hpp"

// A segment is a packed Tally. Its summary alone answers a question without a filter:
//
//   version; the timeline as (quarter, clicks, bots); leaders as (link, clicks); labels as
//   (text, clicks). Each list follows its length.
//
// Its detail has for each profile the places of its labels in the summary, and then, as one text
// that a filter can skip, (quarter, clicks) for each of its cells.
namespace tinyhop::visit {

struct Segment {
  std::int64_t cells = 0;
  std::string summary{};
  std::string detail{};
};

struct SegmentView {
  std::string_view summary;
  std::string_view detail;
};

// The long tail becomes `other_value`, so that the size is bounded. Totals and times stay exact.
Segment pack(Catalog& catalog, const Tally& tally);

// Adds to `tally` as much of the segment as can be read.
void unpack(SegmentView segment, Catalog& catalog, Tally& tally);

// Holds views of the bytes that it read.
struct Summary {
  struct Beat {
    std::uint32_t quarter;
    std::int64_t clicks;
    std::int64_t bots;
  };
  struct Label {
    std::string_view text;
    std::int64_t clicks;
  };

  // False if the bytes are damaged, or of an unknown version.
  [[nodiscard]] bool read(std::string_view bytes);

  // Calls `on_cell(Profile, quarter, clicks)` for each profile that is `wanted`. A Profile here
  // holds places in `labels`. False if it had to stop at damage.
  bool read_detail(std::string_view detail, auto wanted, auto on_cell) const {
    for (Unpacker in(detail); in.more();) {
      Profile profile;
      for (auto& label : profile)
        label = static_cast<std::uint32_t>(in.number_below(labels.size()));
      Unpacker cells(in.text());
      if (in.damaged()) return false;
      if (!wanted(profile)) continue;
      while (cells.more()) {
        const auto quarter = static_cast<std::uint32_t>(cells.number_below(quarters_per_day));
        const std::int64_t clicks = cells.count();
        if (cells.damaged()) return false;
        on_cell(profile, quarter, clicks);
      }
    }
    return true;
  }

  std::vector<Beat> timeline;
  std::vector<Counter<LinkId>::Entry> leaders;
  std::vector<Label> labels;
};

}  // namespace tinyhop::visit
