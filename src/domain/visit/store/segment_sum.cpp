#include "domain/visit/store/segment_sum.hpp"

#include <array>

namespace tinyhop::visit {
namespace {

constexpr std::int64_t merge_ratio = 3;
constexpr std::int64_t cells_worth_a_row = 12;

// Takes `owed[quarter]` clicks from the profiles that say least.
void take_from_long_tail(const Catalog& catalog, Tally& tally,
                         std::array<std::int64_t, quarters_per_day> owed) {
  std::vector<Cell> cells = tally.cells();
  std::erase_if(cells, [&](Cell c) { return c.profile == Catalog::bot || owed[c.quarter] == 0; });
  std::ranges::stable_sort(cells, std::greater(), [&](const Cell& cell) {
    return std::ranges::count_if(catalog.profile(cell.profile), [&](Label label) {
      return catalog.value_of(label) == other_value;
    });
  });
  for (const Cell& cell : cells) {
    const std::int64_t taken = std::min(cell.count, owed[cell.quarter]);
    owed[cell.quarter] -= taken;
    tally.add({cell.profile, cell.quarter, -taken});
  }
}

}  // namespace

std::size_t segments_to_keep(std::span<const std::int64_t> cells, std::int64_t new_cells) {
  std::size_t keep = cells.size();
  std::int64_t later = new_cells;
  for (std::size_t part = cells.size(); part-- > 0; later += cells[part]) {
    if (cells[part] < cells_worth_a_row || merge_ratio * cells[part] <= later) keep = part;
  }
  return keep;
}

bool SegmentSum::add_link(LinkId link, const Segment& visits) {
  Tally own;
  if (!unpack(visits.view(), catalog_, own)) return false;
  tally_.roll_up(link, own);
  return true;
}

bool SegmentSum::subtract_link(LinkId link, const Segment& visits) {
  Tally own;
  if (!unpack(visits.view(), catalog_, own)) return false;
  std::array<std::int64_t, quarters_per_day> owed{};
  for (const Cell& cell : own.cells()) {
    const std::int64_t taken = std::min(cell.count, tally_.add({cell.profile, cell.quarter, 0}));
    tally_.add({cell.profile, cell.quarter, -taken});
    if (cell.profile == Catalog::bot) continue;
    owed[cell.quarter] += cell.count - taken;
    tally_.leaders.add(link, -cell.count);
  }
  take_from_long_tail(catalog_, tally_, owed);
  return true;
}

void SegmentSum::strip() {
  std::vector<Label> anyone;
  for (const DimensionNumber number : catalog_.dimensions_in_use()) {
    if (place_of(number) == dimensions.size())
      anyone.push_back(catalog_.label(number, other_value));
  }
  for (const Dimension& dimension : dimensions) {
    anyone.push_back(catalog_.label(dimension.number, other_value));
  }
  const std::uint32_t person = catalog_.number_of_profile(anyone);
  for (const Cell& cell : tally_.cells()) {
    if (cell.profile == Catalog::bot) continue;
    tally_.add({cell.profile, cell.quarter, -cell.count});
    tally_.add({person, cell.quarter, cell.count});
  }
}

}  // namespace tinyhop::visit
