#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "domain/base/result.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

struct CopyProgress {
  std::string_view table;
  std::int64_t rows;  // Written so far.
  std::int64_t total;
  bool is_verified;
};

// Copies every row of an SQLite database to an unused PostgreSQL one of the same schema version, in
// flat memory, and returns their number. The tables and columns are whatever the schemas hold.
// All or nothing: it commits only if each table reads back the same and the source has not changed.
Result<std::int64_t> copy_database(Driver& from, Driver& to,
                                   const std::function<void(const CopyProgress&)>& on_progress);

}  // namespace tinyhop::db
