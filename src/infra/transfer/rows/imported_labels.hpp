#pragma once

#include "domain/transfer/import_check.hpp"
#include "infra/transfer/columns.hpp"

namespace tinyhop::transfer {

// Sets the link's title and tags. They never cost a link: what breaks a rule is mended, with a
// warning.
void read_labels(ImportedLink& imported, const Record& record, const Source& source);

}  // namespace tinyhop::transfer
