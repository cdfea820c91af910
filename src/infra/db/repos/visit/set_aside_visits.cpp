#include "infra/db/repos/visit/set_aside_visits.hpp"

#include <utility>
#include <vector>

#include "infra/db/repos/visit/segment_table.hpp"
#include "infra/db/repos/visit/visit_moves.hpp"
#include "infra/db/repos/visit/visit_tables.hpp"

namespace tinyhop::db {
namespace {

// Each reads one record at a time, as there may be many, and returns how many are left.

Result<std::int64_t> retry_batches(Database& database, const std::stop_token& stop) {
  const auto ids = TRY(database.read([](Connection& sql) {
    return sql.all("SELECT writer, sequence FROM visit_journal WHERE state = 2", {},
                   [](const Row& row) { return Params{row.integer(0), row.integer(1)}; });
  }));
  const std::string where = " WHERE writer = $1 AND sequence = $2 AND state = 2";
  std::int64_t left = 0;
  for (const Params& id : ids) {
    if (stop.stop_requested()) break;
    const auto readable = TRY(database.read([&](Connection& sql) {
      return sql.one("SELECT payload FROM visit_journal" + where, id, [](const Row& row) {
        return visit::BatchReader::open(row.blob(0)).has_value();
      });
    }));
    if (readable == false) ++left;
    if (readable != true) continue;
    TRY(database.write([&](Transaction& transaction) {
      transaction.sql.run("UPDATE visit_journal SET state = 0" + where, id);
    }));
  }
  return left;
}

Result<std::int64_t> retry_segments(Database& database, visit::UnreadableVisits& unreadable,
                                    const std::stop_token& stop) {
  const auto keys = TRY(database.read([](Connection& sql) {
    return sql.all("SELECT scope, subject_id, day, part FROM visit_segments WHERE part < 0", {},
                   [](const Row& row) { return std::pair(subject_day_in(row), row.integer(3)); });
  }));
  std::int64_t left = 0;
  for (const auto& key : keys) {
    if (stop.stop_requested()) break;
    const bool restored = TRY(database.write([&](Transaction& transaction) {
      lock_visits(transaction.sql);
      const auto& [subject, day] = key.first;
      return SegmentTable(transaction.sql, unreadable).restore(subject, day, key.second);
    }));
    if (!restored) ++left;
  }
  return left;
}

Result<std::int64_t> retry_moves(Database& database, visit::UnreadableVisits& unreadable,
                                 const std::stop_token& stop) {
  const auto ids = TRY(database.read([](Connection& sql) {
    return sql.all("SELECT id FROM visit_moves WHERE set_aside = 1 ORDER BY id", {},
                   first_column<std::int64_t>);
  }));
  std::int64_t left = 0;
  for (const std::int64_t id : ids) {
    if (stop.stop_requested()) break;
    const bool moved = TRY(database.write([&](Transaction& transaction) {
      lock_visits(transaction.sql);
      SegmentTable segments(transaction.sql, unreadable);
      return try_visit_move(transaction.sql, segments, id);
    }));
    if (!moved) ++left;
  }
  return left;
}

}  // namespace

// Segments come before the moves that wait for them.
Result<std::int64_t> retry_set_aside_visits(Database& database, visit::UnreadableVisits& unreadable,
                                            const std::stop_token& stop) {
  const std::int64_t batches = TRY(retry_batches(database, stop));
  const std::int64_t segments = TRY(retry_segments(database, unreadable, stop));
  const std::int64_t moves = TRY(retry_moves(database, unreadable, stop));
  return batches + segments + moves;
}

}  // namespace tinyhop::db
