#pragma once

#include <vector>

#include "domain/visit/store/tally.hpp"

namespace tinyhop::visit {

inline constexpr std::size_t max_values_per_dimension = 512;
inline constexpr std::size_t max_cells = 1 << 17;

// The same visits within both limits, with the rarest values replaced by `other_value`. What is
// over a limit is cut to half of it, which leaves room for a newcomer to grow.
// Takes and returns cells in the order of `Tally::cells`.
std::vector<Cell> without_long_tail(Catalog& catalog, std::vector<Cell> cells);

}  // namespace tinyhop::visit
