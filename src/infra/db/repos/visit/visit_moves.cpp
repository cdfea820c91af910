#include "infra/db/repos/visit/visit_moves.hpp"

#include <optional>
#include <vector>

namespace tinyhop::db {
namespace {

struct VisitMove {
  LinkId link;
  AccountId from;
  std::optional<AccountId> to;
  visit::Day day;
  visit::Segment visits;
};

VisitMove visit_move_in(const Row& row) {
  return {row.get<LinkId>(0),
          row.get<AccountId>(1),
          row.maybe<AccountId>(2),
          day_in(row, 3),
          {.summary = std::string(row.blob(4)), .detail = std::string(row.blob(5))}};
}

bool waits_for_earlier_move(Connection& sql, std::int64_t id, const VisitMove& move) {
  return sql
      .one("SELECT 1 FROM visit_moves WHERE id < $1 AND link_id = $2 AND day = $3 LIMIT 1",
           {id, move.link, number_of(move.day)}, first_column<bool>)
      .has_value();
}

}  // namespace

bool try_visit_move(Connection& sql, SegmentTable& segments, std::int64_t id) {
  const auto move = sql.one(
      "SELECT link_id, from_owner, to_owner, day, summary, detail FROM visit_moves WHERE id = $1",
      {id}, visit_move_in);
  if (!move) return true;

  std::vector<visit::Subject> losers;
  if (move->from != AccountId::nobody) losers.push_back(visit::Subject::of(move->from));
  if (!move->to) losers.push_back(visit::Subject::everything());
  const auto is_blocked = [&](visit::Subject loser) {
    return segments.has_set_aside(loser, move->day);
  };
  visit::SegmentSum gained;
  if (std::ranges::any_of(losers, is_blocked) || waits_for_earlier_move(sql, id, *move) ||
      !gained.add_link(move->link, move->visits)) {
    return false;
  }

  std::vector<visit::NewSegment> remainders;
  for (const visit::Subject loser : losers) {
    visit::SegmentSum sum;
    if (!segments.read_day(loser, move->day, sum) || !sum.subtract_link(move->link, move->visits)) {
      return false;
    }
    remainders.push_back({loser, move->day, sum.packed()});
  }
  for (const visit::NewSegment& left : remainders) segments.replace_day(left, Detail::kept);
  if (move->to && move->to != AccountId::nobody) {
    segments.add({{visit::Subject::of(*move->to), move->day, gained.packed()}});
  }
  sql.run("DELETE FROM visit_moves WHERE id = $1", {id});
  return true;
}

}  // namespace tinyhop::db
