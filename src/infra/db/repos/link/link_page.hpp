#pragma once

#include <array>

#include "domain/link/footprint.hpp"
#include "infra/db/page_reader.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {

// For a query that starts with `LinkTables::select`.
inline account::Page<link::Link> read_link_page(Connection& sql, PageQuery query) {
  constexpr std::array<std::string_view, 5> large{"target", "title", "tags", "aliases", "options"};
  return read_page(sql, std::move(query), large, LinkTables::read, link::footprint_of);
}

}  // namespace tinyhop::db
