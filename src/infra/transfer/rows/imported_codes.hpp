#pragma once

#include "domain/transfer/import_check.hpp"
#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// Sets the link's code, aliases and source domains, so that each short URL works as it was printed.
Result<void> read_codes(ImportedLink& imported, const Record& record);

}  // namespace tinyhop::transfer
