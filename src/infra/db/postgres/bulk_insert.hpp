#pragma once

#include "infra/db/postgres/wire_format.hpp"

namespace tinyhop::db::postgres {

// An insert of many rows as one statement that takes an array for each column, since PostgreSQL
// spends more on starting a statement than on a row.
struct BulkInsert {
  // `insert` is as Connection::queue_inserts takes it.
  BulkInsert(std::string_view insert, std::span<const Params> rows);

  // They borrow from this.
  [[nodiscard]] Params params() const;

  std::string sql;
  std::vector<Oid> types;
  std::vector<std::string> arrays;
};

}  // namespace tinyhop::db::postgres
