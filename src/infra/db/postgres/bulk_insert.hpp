#pragma once

#include "infra/db/postgres/wire_format.hpp"

namespace tinyhop::db::postgres {

// An insert of many rows as one statement, since PostgreSQL spends more on starting a statement
// than on a row. `insert` is as Connection::queue_inserts takes it.
struct BulkInsert {
  // With an array for each column, so that one statement serves any number of rows.
  static BulkInsert by_columns(std::string_view insert, std::span<const Params> rows);

  // With a list of values for each row, which borrows from `rows`.
  static BulkInsert by_rows(std::string_view insert, std::span<const Params> rows);

  std::string sql{};
  std::vector<Oid> types{};
  Params params{};
  std::vector<std::string> arrays{};  // That the parameters borrow from.
};

}  // namespace tinyhop::db::postgres
