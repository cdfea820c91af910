#include "infra/db/repos/db_fold_repo.hpp"

#include "domain/visit/rewriting.hpp"
#include "infra/db/repos/segment_table.hpp"
#include "infra/db/repos/visit_tables.hpp"

namespace tinyhop::db {
namespace {

using visit::Subject;

// Stops a transaction that rewrites whole days before it has held the writer for long.
class RewriteBudget {
 public:
  [[nodiscard]] bool is_spent() const { return cells_ <= 0; }

  std::vector<visit::Segment> take(Connection& sql, Subject subject, visit::Day day) {
    auto segments = take_segments(sql, subject, day);
    cells_ -= cells_per_day;
    for (const visit::Segment& segment : segments) cells_ -= segment.cells;
    return segments;
  }

 private:
  static constexpr std::int64_t cells_per_day = 100;  // What its statements cost.

  std::int64_t cells_ = 100'000;
};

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

std::map<LinkId, Instant> erasures_in_step(Connection& sql, const visit::Fold& fold) {
  std::map<LinkId, Instant> erasures;
  sql.run("SELECT link_id, erased_at FROM visit_erasures WHERE link_id > $1 AND link_id <= $2",
          {fold.after(), fold.through()},
          [&](const Row& row) { erasures[row.get<LinkId>(0)] = row.get<Instant>(1); });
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
void add_to_totals(Connection& sql, std::span<const visit::LinkVisits> links, Instant now) {
  std::vector<Params> additions;
  additions.reserve(links.size());
  std::map<AccountId, ClickCount> by_owner;
  for (const auto& visits : links) {
    if (visits.owner) by_owner[*visits.owner].all += visits.clicks;
    additions.push_back({visits.link, visits.clicks, visits.bots, visits.last_click_at, now});
  }
  sql.run_each(R"(UPDATE link_totals
                  SET clicks = clicks + $2, bots = bots + $3, last_used_at = $5,
                      last_visited_at = CASE WHEN last_visited_at IS NULL OR last_visited_at < $4
                                             THEN $4 ELSE last_visited_at END
                  WHERE link_id = $1)",
               additions);
  for (const auto& [owner, clicks] : by_owner) add_clicks(sql, owner, clicks);
}

void finish_fold(Connection& sql, const visit::Fold& fold) {
  for (const visit::BatchId& id : fold.unreadable()) {
    sql.run("UPDATE visit_journal SET state = 2 WHERE writer = $1 AND sequence = $2",
            {id.writer, id.sequence});
  }
  sql.run("DELETE FROM visit_journal WHERE state = 1");
  sql.run("UPDATE visit_fold SET number = number + 1, done_through = 0, touched_at = NULL");
}

struct VisitMove {
  LinkId link;
  AccountId from;
  std::optional<AccountId> to;
  visit::Day day;
  visit::Segment visits;
};

std::optional<VisitMove> take_first_move(Connection& sql) {
  return sql.one(R"(DELETE FROM visit_moves WHERE id = (SELECT min(id) FROM visit_moves)
                    RETURNING link_id, from_owner, to_owner, day, summary, detail)",
                 {}, [](const Row& row) {
                   return VisitMove{
                       row.get<LinkId>(0),
                       row.get<AccountId>(1),
                       row.maybe<AccountId>(2),
                       day_in(row, 3),
                       {.summary = std::string(row.blob(4)), .detail = std::string(row.blob(5))}};
                 });
}

void settle(Connection& sql, const VisitMove& move, RewriteBudget& budget) {
  const auto subtract_from = [&](Subject subject) {
    const auto roll_up = budget.take(sql, subject, move.day);
    put_segment(sql, {subject, move.day, visit::subtracted(roll_up, move.link, move.visits)},
                Detail::kept);
  };
  subtract_from(Subject::of(move.from));
  if (!move.to) {
    subtract_from(Subject::everything());
  } else if (move.to != AccountId::nobody) {
    add_segments(sql,
                 {{Subject::of(*move.to), move.day, visit::as_roll_up(move.link, move.visits)}});
  }
}

}  // namespace

Result<visit::JournalState> DbFoldRepo::journal_state(Instant recent_since) {
  return database_.read([&](Connection& sql) {
    const auto state = sql.one(
        R"(SELECT min(stored_at), CAST(sum(weight) AS BIGINT),
                  CAST(sum(CASE WHEN stored_at > $1 THEN links END) AS BIGINT),
                  (SELECT touched_at FROM visit_fold)
           FROM visit_journal WHERE state <> 2)",
        {recent_since}, [](const Row& row) {
          return visit::JournalState{row.maybe<Instant>(0), row.integer(1), row.integer(2),
                                     row.maybe<Instant>(3)};
        });
    return state.value();
  });
}

Result<visit::Claim> DbFoldRepo::claim(std::int64_t max_weight) {
  const Instant now = clock_.now();
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    lock_visits(sql);
    if (sql.run("UPDATE visit_fold SET touched_at = $1 WHERE touched_at IS NULL", {now}) > 0) {
      claim_oldest_batches(sql, max_weight);
    }
    visit::Claim claim;
    sql.run("UPDATE visit_fold SET touched_at = $1 RETURNING number, done_through", {now},
            [&](const Row& row) {
              claim = {row.integer(0), row.get<LinkId>(1)};
            });
    claim.batches = sql.all("SELECT writer, sequence, payload FROM visit_journal WHERE state = 1",
                            {}, [](const Row& row) {
                              return visit::Batch{.id = {row.integer(0), row.integer(1)},
                                                  .payload = std::string(row.blob(2))};
                            });
    return claim;
  });
}

Result<bool> DbFoldRepo::store_step(std::int64_t claim_number, visit::Fold& fold) {
  const Instant now = clock_.now();
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    // This also takes the lock of `lock_visits`.
    const std::int64_t advanced = sql.run(
        R"(UPDATE visit_fold SET done_through = $3, touched_at = $4
           WHERE number = $1 AND done_through = $2)",
        {claim_number, fold.after(), fold.through(), now});
    if (advanced == 0) return false;
    auto links = fold.count(erasures_in_step(sql, fold));
    find_owners(sql, links);
    add_to_totals(sql, links, now);
    if (watcher_) watcher_(sql, links);
    add_segments(sql, fold.segments_of(links));
    if (fold.is_last_step()) finish_fold(sql, fold);
    return true;
  });
}

Result<bool> DbFoldRepo::settle_moves() {
  const bool any = TRY(finds_a_row("SELECT 1 FROM visit_moves LIMIT 1", {}));
  if (!any) return false;
  return database_.write([&](Transaction& transaction) {
    lock_visits(transaction.sql);
    for (RewriteBudget budget; !budget.is_spent();) {
      const auto move = take_first_move(transaction.sql);
      if (!move) return false;
      settle(transaction.sql, *move, budget);
    }
    return true;
  });
}

Result<bool> DbFoldRepo::strip_detail(visit::Day before) {
  constexpr std::string_view one_to_strip =
      "SELECT scope, subject_id, day FROM visit_segments WHERE stripped = 0 AND day < $1 LIMIT 1";
  const bool any = TRY(finds_a_row(one_to_strip, {number_of(before)}));
  if (!any) return false;
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    lock_visits(sql);
    for (RewriteBudget budget; !budget.is_spent();) {
      auto old = sql.one(one_to_strip, {number_of(before)}, [](const Row& row) {
        return visit::NewSegment{{row.get<Subject::Scope>(0), row.integer(1)}, day_in(row, 2), {}};
      });
      if (!old) return false;
      old->segment = visit::stripped(budget.take(sql, old->subject, old->day));
      put_segment(sql, *old, Detail::stripped);
    }
    return true;
  });
}

Result<void> DbFoldRepo::forget_writers(Instant silent_since) {
  const bool any =
      TRY(finds_a_row("SELECT 1 FROM visit_writers WHERE stored_at < $1 LIMIT 1", {silent_since}));
  if (!any) return {};
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM visit_writers WHERE stored_at < $1", {silent_since});
  });
}

Result<bool> DbFoldRepo::finds_a_row(std::string_view query, const Params& params) {
  return database_.read(
      [&](Connection& sql) { return sql.one(query, params, first_column<bool>).has_value(); });
}

}  // namespace tinyhop::db
