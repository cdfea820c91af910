#include "infra/db/repos/link/db_link_chart_repo.hpp"

#include "infra/crypto/sodium.hpp"
#include "infra/db/id_list.hpp"
#include "infra/db/repos/link/link_page.hpp"

namespace tinyhop::db {
namespace {

// Drawn from the owner's links on either side of a random one, so that a few are shuffled, not all.
account::Page<link::Link> random_links(Connection& sql, AccountId owner, std::size_t limit) {
  constexpr std::int64_t reach = 1000;
  const auto newest = sql.one("SELECT max(id) FROM links", {}, first_column<std::uint64_t>);
  const std::uint64_t id = crypto::SodiumRandom().number() % (*newest + 1);
  const auto made = sql.one("SELECT created_at FROM links WHERE id >= $1 ORDER BY id LIMIT 1", {id},
                            first_column<Instant>);
  std::vector<LinkId> near;
  for (const char* side :
       {">= ($2, $3) ORDER BY created_at, id", "< ($2, $3) ORDER BY created_at DESC, id DESC"}) {
    sql.run(fmt::format(R"(SELECT id FROM links
                           WHERE owner_id = $1 AND state <> 3 AND (created_at, id) {} LIMIT $4)",
                        side),
            {owner, made.value_or(Instant()), id, reach},
            [&](const Row& row) { near.push_back(row.get<LinkId>(0)); });
  }
  const IdList ids(sql.engine(), near);
  std::string query =
      fmt::format("{} AND l.id {} ORDER BY random()",
                  LinkTables::select("links l CROSS JOIN link_totals t"), ids.holds("$1"));
  return read_link_page(sql, {std::move(query), {ids.value()}, limit});
}

}  // namespace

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

Result<account::Page<link::Link>> DbLinkChartRepo::chart(AccountId owner, link::Chart chart,
                                                         std::int64_t skipped, std::size_t limit) {
  if (chart == link::Chart::random) {
    return database_.read([&](Connection& sql) { return random_links(sql, owner, limit); });
  }
  constexpr std::array orders{"t.clicks DESC, t.link_id DESC", "t.clicks, t.link_id",
                              "l.created_at DESC, l.id DESC"};
  std::string query =
      chart == link::Chart::newest
          ? LinkTables::select("links l CROSS JOIN link_totals t") + " AND l.owner_id = $1"
          : LinkTables::select("link_totals t CROSS JOIN links l") + " AND t.owner_id = $1";
  query.append(" AND l.state <> 3 ORDER BY ").append(orders.at(static_cast<std::size_t>(chart)));
  return database_.read([&](Connection& sql) {
    return read_link_page(sql,
                          {.sql = query, .params = {owner}, .rows = limit, .skipped = skipped});
  });
}

}  // namespace tinyhop::db
