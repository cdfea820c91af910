#pragma once

#include <filesystem>
#include <functional>

#include "domain/base/result.hpp"

namespace tinyhop::db {

// Writes one snapshot of the database at `source` to the empty file at `copy`, without holding up
// writers. Gives up soon after `is_cancelled` returns true.
Result<void> back_up_sqlite(const std::filesystem::path& source, const std::filesystem::path& copy,
                            std::function<bool()> is_cancelled);

}  // namespace tinyhop::db
