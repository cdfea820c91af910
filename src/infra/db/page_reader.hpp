#pragma once

#include <span>
#include <string>

#include "domain/account/account.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db {

// A query whose rows may each be large.
struct PageQuery {
  std::string sql;  // Up to its ORDER BY.
  Params params;
  std::size_t rows;
  std::size_t bytes = account::max_page_bytes;
  std::int64_t skipped = 0;
};

// Runs the query for as many rows as a page can hold, and one more if there is one. Returns how
// many it can hold. PostgreSQL delivers a whole result before its first row can be looked at, so
// for all but a short page the sizes of `large_columns` are asked for first.
std::size_t run_for_page(Connection& sql, PageQuery query,
                         std::span<const std::string_view> large_columns,
                         const Connection::RowHandler& on_row);

// The page ends after `query.rows` items, or with the one that brings their `footprint` to
// `query.bytes`. So it is never empty if it has more.
auto read_page(Connection& sql, PageQuery query, std::span<const std::string_view> large_columns,
               auto read_row, auto footprint) {
  account::Page<decltype(read_row(std::declval<const Row&>()))> page;
  const std::size_t most_bytes = query.bytes;
  std::size_t bytes = 0;
  const std::size_t fitting =
      run_for_page(sql, std::move(query), large_columns, [&](const Row& row) {
        page.has_more = bytes >= most_bytes;
        if (!page.has_more) bytes += footprint(page.items.emplace_back(read_row(row)));
      });
  if (page.items.size() > fitting) {
    page.items.pop_back();
    page.has_more = true;
  }
  return page;
}

}  // namespace tinyhop::db
