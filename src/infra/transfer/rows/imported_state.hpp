#pragma once

#include "domain/transfer/import_check.hpp"
#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// Closes the link if it was closed at its source, and warns of what guarded or steered it there and
// is lost. Its fields must have been read.
Result<void> read_state(ImportedLink& imported, const Record& record);

}  // namespace tinyhop::transfer
