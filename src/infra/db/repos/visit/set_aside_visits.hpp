#pragma once

#include <cstdint>
#include <stop_token>

#include "domain/visit/store/unreadable.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

// Puts back the batches, segments and moves that were set aside and can now be read, each in a
// transaction of its own. Returns how many are left. Any number of instances may call it at once.
Result<std::int64_t> retry_set_aside_visits(Database& database, visit::UnreadableVisits& unreadable,
                                            const std::stop_token& stop);

}  // namespace tinyhop::db
