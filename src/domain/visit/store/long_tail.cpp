#include "domain/visit/store/long_tail.hpp"

#include <unordered_set>

namespace tinyhop::visit {
namespace {

using Numbers = std::unordered_set<std::uint32_t>;

std::vector<Cell> blur_unless(Catalog& catalog, const std::vector<Cell>& cells,
                              DimensionNumber dimension, auto is_kept) {
  const Label other = catalog.label(dimension, other_value);
  Tally blurred;
  for (Cell cell : cells) {
    if (cell.profile != Catalog::bot && !is_kept(cell.profile)) {
      cell.profile = catalog.number_with(cell.profile, other);
    }
    blurred.add(cell);
  }
  return blurred.cells();
}

void limit_values(Catalog& catalog, std::vector<Cell>& cells, DimensionNumber dimension) {
  const auto label_of = [&](std::uint32_t profile) { return catalog.label_in(profile, dimension); };
  Counter<Label> labels;
  for (const Cell& cell : cells) {
    if (cell.profile != Catalog::bot) labels.add(label_of(cell.profile), cell.count);
  }
  if (labels.entries().size() <= max_values_per_dimension) return;
  std::unordered_set<Label> kept;
  for (const auto& label : labels.top(max_values_per_dimension / 2)) kept.insert(label.key);
  cells = blur_unless(catalog, cells, dimension,
                      [&](std::uint32_t profile) { return kept.contains(label_of(profile)); });
}

// The busiest profiles that fit in half the cells allowed.
Numbers busiest_profiles(const std::vector<Cell>& cells) {
  Counter<std::uint32_t> clicks;
  for (const Cell& cell : cells) clicks.add(cell.profile, cell.count);
  Numbers busiest;
  std::size_t used = 0;
  for (const auto& profile : clicks.top()) {
    used += std::ranges::equal_range(cells, profile.key, {}, &Cell::profile).size();
    if (used > max_cells / 2) break;
    busiest.insert(profile.key);
  }
  return busiest;
}

void limit_cells(Catalog& catalog, std::vector<Cell>& cells) {
  const Numbers kept = busiest_profiles(cells);
  for (const DimensionNumber dimension : catalog.dimensions_in_use()) {
    if (cells.size() <= max_cells) return;
    cells = blur_unless(catalog, cells, dimension,
                        [&](std::uint32_t profile) { return kept.contains(profile); });
  }
}

}  // namespace

std::vector<Cell> without_long_tail(Catalog& catalog, std::vector<Cell> cells) {
  if (cells.size() <= max_values_per_dimension) return cells;
  for (const DimensionNumber dimension : catalog.dimensions_in_use()) {
    limit_values(catalog, cells, dimension);
  }
  if (cells.size() > max_cells) limit_cells(catalog, cells);
  return cells;
}

}  // namespace tinyhop::visit
