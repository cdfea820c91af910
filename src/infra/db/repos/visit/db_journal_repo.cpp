#include "infra/db/repos/visit/db_journal_repo.hpp"

namespace tinyhop::db {

Result<void> DbJournalRepo::append(std::span<const visit::Batch> batches) {
  const Instant now = clock_.now();
  return database_.write([&](Transaction& transaction) {
    transaction.suits_any_schema = true;  // A server that has become too old loses no clicks.
    for (const visit::Batch& batch : batches) {
      const std::int64_t advanced = transaction.sql.run(
          R"(INSERT INTO visit_writers (writer, sequence, stored_at) VALUES ($1, $2, $3)
             ON CONFLICT (writer) DO UPDATE
             SET sequence = excluded.sequence, stored_at = excluded.stored_at
             WHERE visit_writers.sequence < excluded.sequence)",
          {batch.id.writer, batch.id.sequence, now});
      if (advanced > 0) {
        transaction.sql.run(
            R"(INSERT INTO visit_journal (writer, sequence, state, stored_at, links, weight, payload)
               VALUES ($1, $2, $3, $4, $5, $6, $7))",
            {batch.id.writer, batch.id.sequence, batch.is_unreadable ? 2 : 0, now, batch.links,
             batch.weight, Blob{batch.payload}});
      } else if (!batch.is_unreadable) {
        transaction.sql.run(
            R"(UPDATE visit_journal SET state = 0, links = $3, weight = $4, payload = $5
               WHERE writer = $1 AND sequence = $2 AND state = 2)",
            {batch.id.writer, batch.id.sequence, batch.links, batch.weight, Blob{batch.payload}});
      }
    }
  });
}

Result<std::int64_t> DbJournalRepo::latest_erasure() {
  return database_.read([](Connection& sql) {
    return sql.one("SELECT erasures FROM visit_fold", {}, first_column<std::int64_t>).value();
  });
}

}  // namespace tinyhop::db
