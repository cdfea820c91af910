#pragma once

#include <memory>

#include "infra/db/driver.hpp"
#include "infra/db/sqlite/sqlite_file.hpp"

namespace tinyhop::db {

// Opens a file that exists, with a bounded wait for locks. Throws a Failure.
std::unique_ptr<Connection> connect_sqlite(SqliteFile& file, Driver::Use use);

}  // namespace tinyhop::db
