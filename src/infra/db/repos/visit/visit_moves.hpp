#pragma once

#include <cstdint>

#include "infra/db/repos/visit/segment_table.hpp"

// Makes the roll-ups follow a link that was erased or transferred, a segment at a time.
//
// A move is made whole or not at all. It is set aside while its segment or the day of a roll-up
// that it must leave is unreadable, as it could then take other links' clicks, and so are the later
// moves of the same link and day.
namespace tinyhop::db {

// Makes the move and removes it, or else returns false. The caller holds the lock of `lock_visits`.
bool try_visit_move(Connection& sql, SegmentTable& segments, std::int64_t id);

}  // namespace tinyhop::db
