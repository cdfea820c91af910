#pragma once

#include "domain/base/ids.hpp"
#include "infra/db/database.hpp"

// For the repository that purges or transfers a link, inside its transaction. Both functions read
// the link's owner from `link_totals`, so call them before changing or deleting that row.
namespace tinyhop::db {

// Removes the link's statistics, and has them taken out of its owner's and everyone's.
void erase_visits(Transaction& transaction, LinkId link);

// Has the link's statistics moved from its present owner's to `owner`'s.
void transfer_visits(Transaction& transaction, LinkId link, AccountId owner);

struct ClickCount {
  std::int64_t all = 0;
  std::int64_t imported = 0;  // Among them.
};

// Keeps an owner's count equal to the sum of its links' totals. Call `lock_visits` first.
void add_clicks(Connection& sql, AccountId owner, ClickCount clicks);

// Keeps every other writer of segments waiting until the transaction ends.
void lock_visits(Connection& sql);

}  // namespace tinyhop::db
