#pragma once

#include "infra/db/postgres/wire_format.hpp"

namespace tinyhop::db::postgres {

// An insert as Connection::queue_inserts takes it, cut around its `VALUES (…)`.
struct InsertText {
  explicit InsertText(std::string_view insert);

  [[nodiscard]] std::string with(const std::string& rows) const { return head + rows + tail; }

  std::string head;
  std::vector<std::size_t> parameters;  // For each column, counted from 0.
  std::string tail;
};

// An insert of many rows as one statement, since PostgreSQL spends more on starting a statement
// than on a row.
struct BulkInsert {
  // With an array for each column, so that one statement serves any number of rows.
  static BulkInsert by_columns(const InsertText& text, std::span<const Params> rows);

  // With a list of values for each row, which borrows from `rows`.
  static BulkInsert by_rows(const InsertText& text, std::span<const Params> rows);

  std::string sql{};
  std::vector<Oid> types{};
  Params params{};
  std::vector<std::string> arrays{};  // That the parameters borrow from.
};

}  // namespace tinyhop::db::postgres
