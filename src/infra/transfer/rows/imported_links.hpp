#pragma once

#include "domain/transfer/import_check.hpp"
#include "infra/transfer/cells.hpp"
#include "infra/transfer/columns.hpp"
#include "infra/transfer/rows/date_orders.hpp"

namespace tinyhop::transfer {

// What a record says of its link. A failure names the field. Only a cell that bears on where the
// link leads, or for whom, can fail; any other is mended, with a warning.
Result<ImportedLink> imported_link_of(const Record& record, const Columns& columns,
                                      DateReader& dates, const DateOrders& orders);

}  // namespace tinyhop::transfer
