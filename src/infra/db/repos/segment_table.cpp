#include "infra/db/repos/segment_table.hpp"

#include "domain/visit/rewriting.hpp"

namespace tinyhop::db {
namespace {

constexpr std::string_view insert_segment = R"(
    INSERT INTO visit_segments (scope, subject_id, day, part, cells, stripped, summary, detail)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8))";

Params segment_row(const visit::NewSegment& added, std::size_t part, Detail detail) {
  const auto& [subject, day, segment] = added;
  return {subject.scope, subject.id, number_of(day),        part,
          segment.cells, detail,     Blob{segment.summary}, Blob{segment.detail}};
}

// Removes and returns, for each (scope, subject_id, day, part), that day's segments from that part.
std::vector<std::vector<visit::Segment>> take_tails(Connection& sql,
                                                    std::span<const Params> tails) {
  std::vector<std::vector<visit::Segment>> taken(tails.size());
  sql.run_each(R"(SELECT cells, summary, detail FROM visit_segments
                  WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part >= $4)",
               tails, [&](std::size_t index, const Row& row) {
                 taken[index].push_back(
                     {row.integer(0), std::string(row.blob(1)), std::string(row.blob(2))});
               });
  sql.run_each(R"(DELETE FROM visit_segments
                  WHERE scope = $1 AND subject_id = $2 AND day = $3 AND part >= $4)",
               tails);
  return taken;
}

// The cells of the segments that each day has so far, oldest first.
std::vector<std::vector<std::int64_t>> stored_sizes(Connection& sql,
                                                    std::span<const visit::NewSegment> segments) {
  std::vector<Params> days;
  days.reserve(segments.size());
  for (const auto& added : segments) {
    days.push_back({added.subject.scope, added.subject.id, number_of(added.day)});
  }
  std::vector<std::vector<std::int64_t>> sizes(segments.size());
  sql.run_each(
      R"(SELECT cells FROM visit_segments
         WHERE scope = $1 AND subject_id = $2 AND day = $3 ORDER BY part)",
      days, [&](std::size_t index, const Row& row) { sizes[index].push_back(row.integer(0)); });
  return sizes;
}

}  // namespace

void add_segments(Connection& sql, std::vector<visit::NewSegment> segments) {
  const auto sizes = stored_sizes(sql, segments);
  std::vector<std::size_t> parts;
  std::vector<Params> tails;
  std::vector<visit::Segment*> merging;
  for (auto& [subject, day, segment] : segments) {
    const auto& stored = sizes[parts.size()];
    parts.push_back(visit::segments_to_keep(stored, segment.cells));
    if (parts.back() == stored.size()) continue;
    tails.push_back({subject.scope, subject.id, number_of(day), parts.back()});
    merging.push_back(&segment);
  }

  auto taken = take_tails(sql, tails);
  for (std::size_t index = 0; index < taken.size(); ++index) {
    taken[index].push_back(std::move(*merging[index]));
    *merging[index] = visit::merged(taken[index]);
  }

  std::vector<Params> rows;
  rows.reserve(segments.size());
  for (const auto& added : segments) {
    rows.push_back(segment_row(added, parts[rows.size()], Detail::kept));
  }
  sql.queue_inserts(insert_segment, rows);
}

std::vector<visit::Segment> take_segments(Connection& sql, visit::Subject subject, visit::Day day) {
  const Params whole_day{subject.scope, subject.id, number_of(day), 0};
  return std::move(take_tails(sql, {&whole_day, 1}).front());
}

void put_segment(Connection& sql, const visit::NewSegment& only, Detail detail) {
  if (only.segment.cells > 0) sql.run(insert_segment, segment_row(only, 0, detail));
}

}  // namespace tinyhop::db
