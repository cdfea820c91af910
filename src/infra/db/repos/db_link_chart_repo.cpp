#include "infra/db/repos/db_link_chart_repo.hpp"

#include "infra/db/repos/link_tables.hpp"

namespace tinyhop::db {

// The counts that are kept, less the deleted links, which an index of their own finds.
Result<link::LinkTotals> DbLinkChartRepo::totals(AccountId owner) {
  return database_.read([&](Connection& sql) {
    const auto clicks = sql.one("SELECT clicks FROM click_counts WHERE owner_id = $1", {owner},
                                first_column<std::int64_t>);
    link::LinkTotals totals{LinkTables::count(sql, owner), clicks.value_or(0)};
    sql.run(R"(SELECT count(*), CAST(sum(t.clicks) AS BIGINT) FROM links l CROSS JOIN link_totals t
               WHERE t.link_id = l.id AND l.owner_id = $1 AND l.state <> 0 AND l.state = 3)",
            {owner}, [&](const Row& deleted) {
              totals.links -= deleted.integer(0);
              totals.clicks -= deleted.integer(1);
            });
    return totals;
  });
}

Result<std::vector<link::Link>> DbLinkChartRepo::chart(AccountId owner, link::Chart chart,
                                                       std::int64_t skipped, std::int64_t limit) {
  constexpr std::array orders{"t.clicks DESC, t.link_id DESC", "t.clicks, t.link_id",
                              "l.created_at DESC, l.id DESC", "random()"};
  std::string query =
      chart == link::Chart::newest
          ? LinkTables::select("links l CROSS JOIN link_totals t") + " AND l.owner_id = $1"
          : LinkTables::select("link_totals t CROSS JOIN links l") + " AND t.owner_id = $1";
  query.append(" AND l.state <> 3 ORDER BY ").append(orders.at(static_cast<std::size_t>(chart)));
  query.append(" LIMIT $2 OFFSET $3");
  // To skip some in a random order changes nothing, but would have them all sorted.
  if (chart == link::Chart::random) skipped = 0;
  return database_.read([&](Connection& sql) {
    return sql.all(query, {owner, limit, skipped}, LinkTables::read);
  });
}

}  // namespace tinyhop::db
