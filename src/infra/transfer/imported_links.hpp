#pragma once

#include "domain/transfer/import_check.hpp"
#include "infra/transfer/cells.hpp"
#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// What a record says of its link. A failure names the field.
Result<ImportedLink> imported_link_of(const Record& record, const Columns& columns,
                                      DateReader& dates);

}  // namespace tinyhop::transfer
