#include "infra/db/change_feed.hpp"

#include "domain/base/ascii.hpp"
#include "infra/crypto/sodium.hpp"

namespace tinyhop::db {
namespace {

// A line per change: the topic's letter, then the subject.
std::string encode_changes(std::span<const Change> changes) {
  std::string text;
  for (const Change& change : changes) {
    text.append(1, static_cast<char>(change.topic)).append(change.subject).append(1, '\n');
  }
  return text;
}

void decode_changes(std::string_view text, std::vector<Change>& changes) {
  while (!text.empty()) {
    const std::string_view line = ascii::take_until(text, '\n');
    changes.push_back({static_cast<Change::Topic>(line.at(0)), std::string(line.substr(1))});
  }
}

ChangeFeed::Place read_place(const Row& row) {
  return {row.integer(0), row.integer(1), row.integer(2)};
}

// On Citus a commit shows on one node after another, so its row here can be read while a shard
// still gives the old link. Its writer holds the lock of `append` until every node has it.
void await_shards(Connection& sql) {
  if (sql.engine() != Engine::postgres) return;
  sql.run("SELECT pg_advisory_xact_lock_shared(7468, 2) FROM pg_extension WHERE extname = 'citus'");
}

}  // namespace

ChangeFeed::Place ChangeFeed::end(Connection& sql) {
  return sql
      .one("SELECT position, origin, made_at FROM changes ORDER BY position DESC LIMIT 1", {},
           read_place)
      .value_or(Place());
}

bool ChangeFeed::has_reached(Connection& sql, const Place& place) {
  const auto row = sql.one("SELECT position, origin, made_at FROM changes WHERE position = $1",
                           {place.position}, read_place);
  return row.value_or(Place()) == place;
}

ChangeFeed::ChangeFeed(Database& database, ChangeListener& listener, const Clock& clock)
    : database_(database),
      listener_(listener),
      clock_(clock),
      origin_(static_cast<std::int64_t>(crypto::SodiumRandom().number())) {}

// Both statements travel with the COMMIT, so the lock is never held across a round trip.
void ChangeFeed::append(Connection& sql, std::span<const Change> changes) const {
  if (sql.engine() == Engine::postgres) sql.queue("SELECT pg_advisory_xact_lock(7468, 2)");
  sql.queue(R"(INSERT INTO changes (position, origin, made_at, subjects, format)
               SELECT coalesce(max(position), 0) + 1, $1, $2, $3, 2 FROM changes)",
            {origin_.load(), clock_.now(), encode_changes(changes)});
}

Result<void> ChangeFeed::skip_to_end() {
  place_ = TRY(database_.read(end));
  return {};
}

Result<void> ChangeFeed::poll() {
  constexpr std::int64_t rows_per_step = 200;
  for (std::int64_t rows = rows_per_step; rows == rows_per_step;) {
    rows = 0;
    Place place = place_;
    bool in_place = place_ == Place();
    std::vector<Change> changes;
    const auto take = [&](const Row& row) {
      place = read_place(row);
      if (rows++ == 0) in_place = place == place_ || (in_place && place.position == 1);
      decode_changes(row.text(3), changes);
    };
    TRY(database_.read([&](Connection& sql) {
      sql.run(R"(SELECT position, origin, made_at,
                        CASE WHEN origin <> $1 AND position > $2 THEN subjects END
                 FROM changes WHERE position >= $2 ORDER BY position LIMIT $3)",
              {origin_.load(), place_.position, rows_per_step}, take);
      if (!in_place) place = end(sql);
      if (!in_place || !changes.empty()) await_shards(sql);
    }));
    place_ = place;
    if (!in_place) changes = {{Change::Topic::everything}};
    if (!changes.empty()) listener_.on_changes(changes);
  }
  return {};
}

// A row stays until the next one is old, as it is the place of every reader until then.
Result<void> ChangeFeed::prune() {
  constexpr std::chrono::minutes kept_for(10);
  constexpr std::int64_t rows_per_step = 2000;
  for (std::int64_t rows = rows_per_step; rows == rows_per_step;) {
    rows = TRY(database_.write([&](Transaction& transaction) {
      return transaction.sql.run(
          R"(DELETE FROM changes WHERE position <
               (SELECT max(position)
                FROM (SELECT position, made_at FROM changes ORDER BY position LIMIT $1) AS oldest
                WHERE made_at < $2))",
          {rows_per_step + 1, clock_.now() - kept_for});
    }));
  }
  return {};
}

}  // namespace tinyhop::db
