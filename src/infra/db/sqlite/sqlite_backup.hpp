#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db {

// Writes one snapshot of the database at `source` to the empty file at `copy`, without holding up
// writers or filling their disk. It does not sync the copy, which notes that it was made `now`.
Result<void> back_up_sqlite(const std::filesystem::path& source, const std::filesystem::path& copy,
                            Instant now, const std::stop_token& stop);

// When the backup was made that this database is, or was restored from, if it says.
std::optional<Instant> time_of_backup(Connection& sql);

}  // namespace tinyhop::db
