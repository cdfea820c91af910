#include "infra/db/repos/db_statistics_repo.hpp"

#include "domain/visit/record/erasure.hpp"
#include "infra/db/id_list.hpp"
#include "infra/db/repos/audit_table.hpp"
#include "infra/db/repos/segment_table.hpp"
#include "infra/db/repos/visit_tables.hpp"

namespace tinyhop::db {
namespace {

// Whatever the clocks say, it is later than the link's last erasure and every batch that is stored.
visit::Erasure next_erasure(Connection& sql, LinkId link, Instant now) {
  visit::Erasure erasure{.at = now};
  // This also takes the lock of `lock_visits`.
  sql.run("UPDATE visit_fold SET erasures = erasures + 1 RETURNING erasures", {},
          [&](const Row& row) { erasure.number = row.integer(0); });
  const auto follow = [&](const Row& row) {
    erasure.at = std::max(erasure.at, row.get<Instant>(0));
  };
  sql.run("SELECT erased_at FROM visit_erasures WHERE link_id = $1", {link}, follow);
  sql.run("SELECT max(stored_at) FROM visit_journal", {}, follow);
  return erasure;
}

}  // namespace

Result<void> DbStatisticsRepo::scan(std::span<const visit::Subject> subjects,
                                    const visit::DayRange& days, const SegmentHandler& on_segment) {
  std::vector<Params> ranges;
  ranges.reserve(subjects.size());
  for (const visit::Subject& subject : subjects) {
    ranges.push_back({subject.scope, subject.id, number_of(days.first), number_of(days.last),
                      number_of(days.first_summarised), number_of(days.last_summarised)});
  }
  return database_.read([&](Connection& sql) {
    sql.run_each(R"(SELECT day, summary, CASE WHEN day < $5 OR day > $6 THEN detail END
                    FROM visit_segments
                    WHERE scope = $1 AND subject_id = $2 AND day BETWEEN $3 AND $4)",
                 ranges, [&](std::size_t index, const Row& row) {
                   on_segment(subjects[index], day_in(row, 0), {row.blob(1), row.blob(2)});
                 });
  });
}

Result<std::int64_t> DbStatisticsRepo::count_set_aside(const std::optional<visit::Subject>& roll_up,
                                                       const visit::DayRange& days,
                                                       Instant stored_since) {
  return database_.read([&](Connection& sql) {
    const auto count = [&](const std::string& rows, const Params& params) {
      return *sql.one("SELECT count(*) FROM " + rows, params, first_column<std::int64_t>);
    };
    const std::int64_t batches =
        count("visit_journal WHERE state = 2 AND stored_at >= $1", {stored_since});
    if (!roll_up) return batches;
    const std::string moves = "visit_moves WHERE set_aside = 1 AND day BETWEEN $1 AND $2 AND ";
    const std::int64_t first = number_of(days.first);
    const std::int64_t last = number_of(days.last);
    return batches +
           (*roll_up == visit::Subject::everything()
                ? count(moves + "to_owner IS NULL", {first, last})
                : count(moves + "(from_owner = $3 OR to_owner = $3)", {first, last, roll_up->id}));
  });
}

Result<std::int64_t> DbStatisticsRepo::imported_clicks(std::span<const visit::Subject> subjects) {
  if (subjects.empty()) return 0;
  return database_.read([&](Connection& sql) {
    const auto sum_of = [&](const std::string& rows, Value parameter) {
      return *sql.one("SELECT CAST(sum(imported_clicks) AS BIGINT) FROM " + rows, {parameter},
                      first_column<std::int64_t>);
    };
    const visit::Subject first = subjects.front();
    if (first == visit::Subject::everything()) {
      return sum_of("click_counts WHERE owner_id >= $1", 0);
    }
    if (first.scope != visit::Subject::Scope::link) {
      return sum_of("click_counts WHERE owner_id = $1", first.id);
    }
    std::vector<LinkId> links;
    links.reserve(subjects.size());
    for (const visit::Subject& subject : subjects) links.push_back(LinkId{subject.id});
    const IdList ids(sql.engine(), links);
    return sum_of("link_totals WHERE link_id " + ids.holds("$1"), ids.value());
  });
}

Result<std::vector<LinkId>> DbStatisticsRepo::links_tagged(AccountId owner, std::string_view tag,
                                                           std::size_t limit) {
  return database_.read([&](Connection& sql) {
    return sql.all("SELECT link_id FROM link_tags WHERE owner_id = $1 AND tag = $2 LIMIT $3",
                   {owner, tag, limit}, first_column<LinkId>);
  });
}

Result<void> DbStatisticsRepo::describe(std::span<visit::TopLink> links) {
  std::vector<Params> ids;
  for (const visit::TopLink& link : links) ids.push_back({link.id});
  return database_.read([&](Connection& sql) {
    sql.run_each("SELECT code, domain, title FROM links WHERE id = $1", ids,
                 [&](std::size_t index, const Row& row) {
                   links[index].key = link::LinkKey(row.text(0), row.text(1));
                   links[index].title = row.text(2);
                 });
  });
}

Result<void> DbStatisticsRepo::erase(LinkId link, const account::AuditEntry& entry) {
  return database_.write([&](Transaction& transaction) {
    const visit::Erasure erasure = next_erasure(transaction.sql, link, entry.at);
    erase_visits(transaction, link);
    transaction.sql.run(
        "INSERT INTO visit_erasures (link_id, number, erased_at) VALUES ($1, $2, $3)",
        {link, erasure.number, erasure.at});
    transaction.sql.run(
        R"(UPDATE link_totals SET clicks = 0, imported_clicks = 0, bots = 0, last_visited_at = NULL
           WHERE link_id = $1)",
        {link});
    append_audit(transaction, entry);
  });
}

}  // namespace tinyhop::db
