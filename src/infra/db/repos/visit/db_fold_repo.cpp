#include "infra/db/repos/visit/db_fold_repo.hpp"

#include "infra/db/repos/visit/segment_table.hpp"
#include "infra/db/repos/visit/set_aside_visits.hpp"
#include "infra/db/repos/visit/visit_moves.hpp"
#include "infra/db/repos/visit/visit_tables.hpp"

namespace tinyhop::db {
namespace {

constexpr int max_moves_per_transaction = 500;

void claim_oldest_batches(Connection& sql, std::int64_t max_weight) {
  std::vector<Params> chosen;
  std::int64_t weight = 0;
  sql.run(R"(SELECT writer, sequence, weight FROM visit_journal WHERE state = 0
             ORDER BY stored_at, sequence LIMIT 10000)",
          {}, [&](const Row& row) {
            if (weight < max_weight) chosen.push_back({row.integer(0), row.integer(1)});
            weight += row.integer(2);
          });
  sql.run_each("UPDATE visit_journal SET state = 1 WHERE writer = $1 AND sequence = $2", chosen);
}

std::map<LinkId, visit::Erasure> erasures_in_step(Connection& sql, const visit::Fold& fold) {
  std::map<LinkId, visit::Erasure> erasures;
  sql.run(
      "SELECT link_id, number, erased_at FROM visit_erasures WHERE link_id > $1 AND link_id <= $2",
      {fold.after(), fold.through()}, [&](const Row& row) {
        erasures[row.get<LinkId>(0)] = {row.integer(1), row.get<Instant>(2)};
      });
  return erasures;
}

// A purged link has no row, and so gets no owner.
void find_owners(Connection& sql, std::span<visit::LinkVisits> links) {
  std::vector<Params> ids;
  ids.reserve(links.size());
  for (const auto& visits : links) ids.push_back({visits.link});
  sql.run_each(
      "SELECT owner_id FROM link_totals WHERE link_id = $1", ids,
      [&](std::size_t index, const Row& row) { links[index].owner = row.get<AccountId>(0); });
}

// RETURNING could give the owners too, but in SQLite it costs more than a second query.
// A last visit that lies in the future came from a fast clock, and yields to any new click.
void add_to_totals(Connection& sql, std::span<const visit::LinkVisits> links, Instant now) {
  std::vector<Params> additions;
  additions.reserve(links.size());
  std::map<AccountId, ClickCount> by_owner;
  for (const auto& visits : links) {
    if (visits.owner) by_owner[*visits.owner].all += visits.clicks;
    additions.push_back({visits.link, visits.clicks, visits.bots, visits.last_click_at, now,
                         now + std::chrono::minutes(1)});
  }
  sql.run_each(R"(UPDATE link_totals
                  SET clicks = clicks + $2, bots = bots + $3, last_used_at = $5,
                      last_visited_at = CASE WHEN last_visited_at IS NULL OR last_visited_at < $4
                                                  OR (last_visited_at > $6 AND $2 > 0)
                                             THEN $4 ELSE last_visited_at END
                  WHERE link_id = $1)",
               additions);
  for (const auto& [owner, clicks] : by_owner) add_clicks(sql, owner, clicks);
}

void finish_fold(Connection& sql) {
  sql.run("DELETE FROM visit_journal WHERE state = 1");
  sql.run("UPDATE visit_fold SET number = number + 1, folded_through = 0, touched_at = NULL");
}

}  // namespace

Result<visit::JournalState> DbFoldRepo::journal_state(Instant recent_since) {
  return database_.read([&](Connection& sql) {
    const auto state = sql.one(
        R"(SELECT min(stored_at), max(stored_at), CAST(sum(weight) AS BIGINT),
                  CAST(sum(CASE WHEN stored_at > $1 THEN links END) AS BIGINT),
                  (SELECT touched_at FROM visit_fold)
           FROM visit_journal WHERE state <> 2)",
        {recent_since}, [](const Row& row) {
          return visit::JournalState{row.maybe<Instant>(0), row.maybe<Instant>(1), row.integer(2),
                                     row.integer(3), row.maybe<Instant>(4)};
        });
    return state.value();
  });
}

Result<visit::FoldClaim> DbFoldRepo::claim(std::int64_t max_weight) {
  const Instant now = clock_.now();
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    lock_visits(sql);
    if (sql.run("UPDATE visit_fold SET touched_at = $1 WHERE touched_at IS NULL", {now}) > 0) {
      claim_oldest_batches(sql, max_weight);
    }
    visit::FoldClaim claim;
    sql.run("UPDATE visit_fold SET touched_at = $1 RETURNING number, folded_through", {now},
            [&](const Row& row) { claim = {row.integer(0), row.get<LinkId>(1)}; });
    claim.batches =
        sql.all("SELECT writer, sequence, payload, done_through FROM visit_journal WHERE state = 1",
                {}, [](const Row& row) {
                  return visit::Batch{.id = {row.integer(0), row.integer(1)},
                                      .payload = std::string(row.blob(2)),
                                      .done_through = row.get<LinkId>(3)};
                });
    return claim;
  });
}

Result<bool> DbFoldRepo::set_aside(std::int64_t claim_number,
                                   std::span<const visit::BatchId> batches) {
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    const auto done_through = sql.one(
        "UPDATE visit_fold SET number = number + 1 WHERE number = $1 RETURNING folded_through",
        {claim_number}, first_column<LinkId>);
    if (!done_through) return false;
    for (const visit::BatchId& id : batches) {
      sql.run(R"(UPDATE visit_journal
                 SET state = 2,
                     done_through = CASE WHEN done_through < $3 THEN $3 ELSE done_through END
                 WHERE writer = $1 AND sequence = $2)",
              {id.writer, id.sequence, done_through});
    }
    return true;
  });
}

Result<bool> DbFoldRepo::store_step(std::int64_t claim_number, visit::Fold& fold) {
  const Instant now = clock_.now();
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    // This also takes the lock of `lock_visits`.
    const std::int64_t advanced = sql.run(
        R"(UPDATE visit_fold SET folded_through = $3, touched_at = $4
           WHERE number = $1 AND folded_through = $2)",
        {claim_number, fold.after(), fold.through(), now});
    if (advanced == 0) return false;
    auto links = fold.count(erasures_in_step(sql, fold));
    find_owners(sql, links);
    add_to_totals(sql, links, now);
    if (watcher_) watcher_(sql, links);
    SegmentTable(sql, unreadable_).add(fold.segments_of(links));
    if (fold.is_last_step()) finish_fold(sql);
    return true;
  });
}

Result<bool> DbFoldRepo::settle_moves() {
  constexpr std::string_view first_move =
      "SELECT id FROM visit_moves WHERE set_aside = 0 ORDER BY id LIMIT 1";
  const bool any = TRY(finds_a_row(first_move, {}));
  if (!any) return false;
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    lock_visits(sql);
    SegmentTable segments(sql, unreadable_);
    for (int left = max_moves_per_transaction; left > 0 && !segments.has_done_enough(); --left) {
      const auto id = sql.one(first_move, {}, first_column<std::int64_t>);
      if (!id) return false;
      if (try_visit_move(sql, segments, *id)) continue;
      sql.run("UPDATE visit_moves SET set_aside = 1 WHERE id = $1", {id});
      unreadable_.note(visit::UnreadableVisits::Effect::move_set_aside, {{"id", *id}});
    }
    return true;
  });
}

Result<bool> DbFoldRepo::strip_detail(visit::Day before) {
  constexpr std::string_view one_to_strip = R"(SELECT scope, subject_id, day FROM visit_segments
                                               WHERE stripped = 0 AND day < $1 AND part >= 0 LIMIT 1)";
  const bool any = TRY(finds_a_row(one_to_strip, {number_of(before)}));
  if (!any) return false;
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    lock_visits(sql);
    for (SegmentTable segments(sql, unreadable_); !segments.has_done_enough();) {
      const auto old = sql.one(one_to_strip, {number_of(before)}, subject_day_in);
      if (!old) return false;
      visit::SegmentSum sum;
      segments.read_day(old->first, old->second, sum);
      sum.strip();
      segments.replace_day({old->first, old->second, sum.packed()}, Detail::stripped);
    }
    return true;
  });
}

Result<std::int64_t> DbFoldRepo::retry_set_aside(const std::stop_token& stop) {
  return retry_set_aside_visits(database_, unreadable_, stop);
}

Result<void> DbFoldRepo::forget_writers(Instant silent_since, std::int64_t kept) {
  const auto first_spare = TRY(database_.read([&](Connection& sql) {
    return sql.one("SELECT stored_at FROM visit_writers ORDER BY stored_at DESC LIMIT 1 OFFSET $1",
                   {kept}, first_column<Instant>);
  }));
  if (!first_spare) return {};
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM visit_writers WHERE stored_at < $1 AND stored_at <= $2",
                        {silent_since, first_spare});
  });
}

Result<bool> DbFoldRepo::finds_a_row(std::string_view query, const Params& params) {
  return database_.read(
      [&](Connection& sql) { return sql.one(query, params, first_column<bool>).has_value(); });
}

}  // namespace tinyhop::db
