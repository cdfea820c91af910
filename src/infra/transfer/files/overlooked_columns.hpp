#pragma once

#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// Fails for a column that is not read though its name suggests a code, an expiry or a lock, unless
// the map has settled that. Without it, printed links would get new codes, or closed ones open.
Result<void> check_nothing_is_overlooked(const Columns& columns, const ColumnMap& map);

}  // namespace tinyhop::transfer
