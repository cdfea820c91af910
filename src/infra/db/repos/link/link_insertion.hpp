#pragma once

#include <span>
#include <vector>

#include "domain/link/link_repo.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {

// LinkRepo::insert, inside a transaction.
std::vector<link::Insertion> insert_links(Transaction& transaction, const LinkTables& tables,
                                          std::span<const link::NewLink* const> links);

}  // namespace tinyhop::db
