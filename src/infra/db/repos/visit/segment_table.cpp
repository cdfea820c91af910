#include "infra/db/repos/visit/segment_table.hpp"

#include <algorithm>

namespace tinyhop::db {
namespace {

constexpr std::string_view insert_segment = R"(
    INSERT INTO visit_segments (scope, subject_id, day, part, cells, stripped, summary, detail)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8))";

constexpr std::string_view delete_segments_from = R"(
    DELETE FROM visit_segments WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part >= $4)";

constexpr std::int64_t cells_per_day_read = 100;  // What the statements for a day cost.

Params segment_key(visit::Subject subject, visit::Day day, std::int64_t part) {
  return {subject.scope, subject.id, number_of(day), part};
}

Params segment_row(const visit::NewSegment& added, std::int64_t part, Detail detail) {
  const auto& [subject, day, segment] = added;
  return {subject.scope, subject.id, number_of(day),        part,
          segment.cells, detail,     Blob{segment.summary}, Blob{segment.detail}};
}

visit::Segment segment_in(const Row& row) {
  return {row.integer(0), std::string(row.blob(1)), std::string(row.blob(2))};
}

// The segments that a day has so far, oldest first. Their parts have gaps where one was set aside.
struct DayParts {
  std::vector<std::int64_t> numbers;
  std::vector<std::int64_t> cells;
};

std::vector<DayParts> stored_parts(Connection& sql, std::span<const visit::NewSegment> segments) {
  std::vector<Params> days;
  days.reserve(segments.size());
  for (const auto& added : segments) days.push_back(segment_key(added.subject, added.day, 0));
  std::vector<DayParts> parts(segments.size());
  sql.run_each(R"(SELECT part, cells FROM visit_segments
                  WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part >= $4 ORDER BY part)",
               days, [&](std::size_t index, const Row& row) {
                 parts[index].numbers.push_back(row.integer(0));
                 parts[index].cells.push_back(row.integer(1));
               });
  return parts;
}

}  // namespace

void SegmentTable::add(std::vector<visit::NewSegment> segments) {
  const std::vector<DayParts> stored = stored_parts(sql_, segments);
  std::vector<std::int64_t> parts;
  std::vector<Params> tails;
  std::vector<visit::NewSegment*> merging;
  for (visit::NewSegment& added : segments) {
    const auto& [numbers, cells] = stored[parts.size()];
    const std::size_t kept = visit::segments_to_keep(cells, added.segment.cells);
    parts.push_back(kept == 0 ? 0 : numbers[kept - 1] + 1);
    if (kept == cells.size()) continue;
    tails.push_back(segment_key(added.subject, added.day, parts.back()));
    merging.push_back(&added);
  }

  const auto old = read_tails(tails);
  for (std::size_t index = 0; index < old.size(); ++index) {
    auto& [subject, day, segment] = *merging[index];
    visit::SegmentSum sum;
    add_or_set_aside(subject, day, old[index], sum);
    if (!sum.add(segment)) throw Failure(Failure::Kind::refused, "a new segment is unreadable");
    segment = sum.packed();
  }
  sql_.run_each(delete_segments_from, tails);

  std::vector<Params> rows;
  rows.reserve(segments.size());
  for (const auto& added : segments) {
    rows.push_back(segment_row(added, parts[rows.size()], Detail::kept));
  }
  sql_.queue_inserts(insert_segment, rows);
}

bool SegmentTable::read_day(visit::Subject subject, visit::Day day, visit::SegmentSum& sum) {
  cells_read_ += cells_per_day_read;
  const Params whole_day = segment_key(subject, day, 0);
  add_or_set_aside(subject, day, read_tails({&whole_day, 1}).front(), sum);
  return !has_set_aside(subject, day);
}

void SegmentTable::replace_day(const visit::NewSegment& only, Detail detail) {
  sql_.run(delete_segments_from, segment_key(only.subject, only.day, 0));
  if (only.segment.cells > 0) sql_.run(insert_segment, segment_row(only, 0, detail));
}

bool SegmentTable::restore(visit::Subject subject, visit::Day day, std::int64_t part) {
  const std::string row =
      " FROM visit_segments WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part = $4";
  const Params key = segment_key(subject, day, part);
  auto segment = sql_.one("SELECT cells, summary, detail" + row, key, segment_in);
  if (!segment) return true;
  if (!visit::is_readable(segment->view())) return false;
  sql_.run("DELETE" + row, key);
  add({{subject, day, *std::move(segment)}});
  return true;
}

bool SegmentTable::has_set_aside(visit::Subject subject, visit::Day day) {
  return sql_
      .one(R"(SELECT 1 FROM visit_segments
              WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part < $4 LIMIT 1)",
           segment_key(subject, day, 0), first_column<bool>)
      .has_value();
}

std::vector<std::vector<SegmentTable::Part>> SegmentTable::read_tails(
    std::span<const Params> tails) {
  std::vector<std::vector<Part>> found(tails.size());
  sql_.run_each(R"(SELECT cells, summary, detail, part FROM visit_segments
                   WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part >= $4)",
                tails, [&](std::size_t index, const Row& row) {
                  found[index].push_back({row.integer(3), segment_in(row)});
                  cells_read_ += row.integer(0);
                });
  return found;
}

void SegmentTable::add_or_set_aside(visit::Subject subject, visit::Day day,
                                    std::span<const Part> parts, visit::SegmentSum& sum) {
  for (const Part& part : parts) {
    if (sum.add(part.segment)) continue;
    const auto lowest = sql_.one(
        "SELECT min(part) FROM visit_segments WHERE scope = $1 AND subject_id = $2 AND day = $3",
        {subject.scope, subject.id, number_of(day)}, first_column<std::int64_t>);
    const std::int64_t aside = std::min<std::int64_t>(*lowest, 0) - 1;
    sql_.run(R"(UPDATE visit_segments SET part = $5
                WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part = $4)",
             {subject.scope, subject.id, number_of(day), part.number, aside});
    unreadable_.note(visit::UnreadableVisits::Effect::segment_set_aside,
                     {{"scope", static_cast<int>(subject.scope)},
                      {"subject_id", subject.id},
                      {"day", number_of(day)},
                      {"part", aside}});
  }
}

}  // namespace tinyhop::db
