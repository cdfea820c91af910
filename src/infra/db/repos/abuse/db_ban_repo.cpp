#include "infra/db/repos/abuse/db_ban_repo.hpp"

#include <algorithm>
#include <numeric>

#include "domain/base/ascii.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

constexpr std::string_view insert_ban =
    "INSERT INTO bans (host, reason, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";

abuse::Ban read_ban(const Row& row) {
  return {row.get<std::string>(0), row.get<std::string>(1), row.get<Instant>(2)};
}

// With one more than a page holds, if there is one.
std::vector<abuse::Ban> covering_bans(Connection& sql, const abuse::BanQuery& query) {
  std::vector<abuse::Ban> bans;
  for (std::string_view host = query.covering; !host.empty(); ascii::take_until(host, '.')) {
    if (host <= query.after || !host.contains(query.containing)) continue;
    auto ban =
        sql.one("SELECT host, reason, created_at FROM bans WHERE host = $1", {host}, read_ban);
    if (ban) bans.push_back(std::move(*ban));
  }
  std::ranges::sort(bans, {}, &abuse::Ban::host);
  bans.resize(std::min(std::ssize(bans), query.size + 1));
  return bans;
}

}  // namespace

Result<void> DbBanRepo::insert(const abuse::Ban& ban, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<void> {
    if (transaction.sql.run(insert_ban, {ban.host, ban.reason, ban.created_at}) == 0) {
      return Error{Fault::conflict, ban.host + " is banned already"};
    }
    append_audit(transaction, audit);
    transaction.changes.push_back({Change::Topic::ban, ban.host});
    return {};
  });
}

Result<void> DbBanRepo::remove(std::string_view host, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<void> {
    if (transaction.sql.run("DELETE FROM bans WHERE host = $1", {host}) == 0) {
      return Error{Fault::not_found, "there is no ban on exactly " + std::string(host)};
    }
    append_audit(transaction, audit);
    transaction.changes.push_back({Change::Topic::ban, std::string(host)});
    return {};
  });
}

// `replace` finds a substring on every engine, and has no wildcards to escape.
Result<account::Page<abuse::Ban>> DbBanRepo::list(const abuse::BanQuery& query) {
  return database_.read([&](Connection& sql) {
    auto bans = !query.covering.empty()
                    ? covering_bans(sql, query)
                    : sql.all(R"(SELECT host, reason, created_at FROM bans
                                 WHERE host > $1 AND ($2 = '' OR replace(host, $2, '') <> host)
                                 ORDER BY host LIMIT $3)",
                              {query.after, query.containing, query.size + 1}, read_ban);
    return account::Page<abuse::Ban>::of(std::move(bans), query.size);
  });
}

Result<std::int64_t> DbBanRepo::insert_quietly(std::span<const std::string> hosts,
                                               std::string_view reason,
                                               const account::AuditEntry& audit) {
  std::vector<Params> rows;
  rows.reserve(hosts.size());
  for (const std::string& host : hosts) rows.push_back({host, reason, audit.at});
  return database_.admin().write([&](Transaction& transaction) {
    const auto inserted = transaction.sql.run_each(insert_ban, rows);
    const std::int64_t added = std::reduce(inserted.begin(), inserted.end());
    if (added > 0) append_audit(transaction, audit);
    return added;
  });
}

Result<void> DbBanRepo::announce_all() {
  return database_.write(
      [](Transaction& transaction) { transaction.changes.push_back({Change::Topic::ban}); });
}

}  // namespace tinyhop::db
