#include "infra/db/page_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tinyhop::db {

std::size_t run_for_page(Connection& sql, PageQuery query,
                         std::span<const std::string_view> large_columns,
                         const Connection::RowHandler& on_row) {
  constexpr std::size_t short_page = 64;
  const std::size_t limit = query.params.size();
  query.sql += fmt::format(" LIMIT ${}", limit + 1);
  query.params.emplace_back(query.rows + 1);
  if (query.skipped > 0) {
    query.sql += fmt::format(" OFFSET ${}", limit + 2);
    query.params.emplace_back(query.skipped);
  }

  std::size_t fitting = query.rows;
  if (query.rows > short_page) {
    const char* length = sql.engine() == Engine::sqlite ? "length" : "octet_length";
    std::string size = "0";
    for (const std::string_view column : large_columns) {
      size += fmt::format(" + coalesce({}({}), 0)", length, column);
    }
    std::size_t rows = 0;
    std::size_t bytes = 0;
    sql.run(fmt::format("SELECT CAST({} AS BIGINT) FROM ({}) AS page", size, query.sql),
            query.params, [&](const Row& row) {
              ++rows;
              bytes += row.get<std::size_t>(0);
              if (bytes >= query.bytes) fitting = std::min(fitting, rows);
            });
    if (rows == 0) return 0;
    query.params[limit] = fitting + 1;
  }
  sql.run(query.sql, query.params, on_row);
  return fitting;
}

}  // namespace tinyhop::db
