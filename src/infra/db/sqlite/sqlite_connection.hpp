#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "infra/db/driver.hpp"
#include "infra/db/sqlite/mapped_file.hpp"

namespace tinyhop::db {

// What the connections to one file share.
struct SqliteFile {
  std::string path;

  // Set by the first to meet damage. From then on they read what they can but write nothing, since
  // a write may spread the damage.
  std::atomic<bool> is_damaged = false;

  sqlite::SharedMapping mapping{};
};

// Opens a file that exists, with a bounded wait for locks. Throws a Failure.
std::unique_ptr<Connection> connect_sqlite(SqliteFile& file, Driver::Use use);

}  // namespace tinyhop::db
