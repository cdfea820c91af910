#include "infra/db/repos/visit/db_statistics_repo.hpp"

#include "domain/visit/record/erasure.hpp"
#include "infra/db/id_list.hpp"
#include "infra/db/repos/account/audit_table.hpp"
#include "infra/db/repos/visit/segment_table.hpp"
#include "infra/db/repos/visit/visit_tables.hpp"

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

// A heavy report is many short reads, so that it can rest between them.
Result<void> DbStatisticsRepo::scan(std::span<const visit::Subject> subjects,
                                    const visit::DayRange& days, const SegmentHandler& on_segment) {
  constexpr std::size_t subjects_in_a_read = 256;
  const std::vector<visit::DayRange> periods = TRY(periods_to_read(subjects, days));
  system::Pacer pacer = last_pacer();
  for (std::size_t first = 0; first < subjects.size(); first += subjects_in_a_read) {
    const auto some =
        subjects.subspan(first, std::min(subjects_in_a_read, subjects.size() - first));
    for (const visit::DayRange& period : periods) {
      if (first > 0 || &period != periods.data()) pacer.rest();
      TRY(read_segments(some, period, on_segment));
    }
  }
  const std::scoped_lock lock(mutex_);
  last_pacer_ = pacer;
  return {};
}

// Only the detail of one subject's many days is worth dividing.
Result<std::vector<visit::DayRange>> DbStatisticsRepo::periods_to_read(
    std::span<const visit::Subject> subjects, const visit::DayRange& days) {
  constexpr std::int64_t cells_in_a_read = 10'000;
  std::vector<visit::DayRange> periods{days};
  if (subjects.size() != 1 || days.first_summarised <= days.last_summarised) return periods;
  std::int64_t cells = 0;
  const auto add_day = [&](const Row& row) {
    if (cells >= cells_in_a_read) {
      periods.back().last = day_in(row, 0) - std::chrono::days(1);
      periods.emplace_back(days).first = day_in(row, 0);
      cells = 0;
    }
    cells += row.integer(1);
  };
  TRY(database_.read([&](Connection& sql) {
    sql.run(R"(SELECT day, CAST(sum(cells) AS BIGINT) FROM visit_segments
               WHERE scope = $1 AND subject_id = $2 AND day BETWEEN $3 AND $4
               GROUP BY day ORDER BY day)",
            {subjects[0].scope, subjects[0].id, number_of(days.first), number_of(days.last)},
            add_day);
  }));
  return periods;
}

system::Pacer DbStatisticsRepo::last_pacer() {
  const std::scoped_lock lock(mutex_);
  return last_pacer_;
}

Result<void> DbStatisticsRepo::read_segments(std::span<const visit::Subject> subjects,
                                             const visit::DayRange& days,
                                             const SegmentHandler& on_segment) {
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
