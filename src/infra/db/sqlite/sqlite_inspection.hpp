#pragma once

#include <filesystem>

#include "domain/base/result.hpp"
#include "infra/db/sqlite/handle.hpp"

namespace tinyhop::db {

// Fails, changing neither the file nor its log, if the database is damaged or the log is another's.
// It takes the same short time however large the file, and so reads every page only of a small one.
Result<void> inspect_sqlite(const std::filesystem::path& path);

// Reads every page and value of a database that no other connection has. Fails with `unreadable`,
// and the first thing that SQLite finds wrong.
Result<void> check_whole(const sqlite::Handle& database);

}  // namespace tinyhop::db
