#pragma once

#include <string>
#include <vector>

#include "infra/transfer/files/file_reader.hpp"

namespace tinyhop::transfer {

// Sentences on what the file as a whole lacks, which no row can show. Missing pages are known only
// once it has been read to its end.
std::vector<std::string> notes_on(const FileReader& reader, bool is_at_end);

}  // namespace tinyhop::transfer
