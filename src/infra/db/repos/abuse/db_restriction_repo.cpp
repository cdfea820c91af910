#include "infra/db/repos/abuse/db_restriction_repo.hpp"

namespace tinyhop::db {

// In pages, for a driver that holds a whole result in memory. A ban that changes between two pages
// is announced, and so read again.
Result<abuse::HostSet> DbRestrictionRepo::banned_hosts() {
  constexpr std::int64_t page_size = 20'000;
  return database_.read([&](Connection& sql) {
    abuse::HostSet hosts;
    std::string last;
    for (std::int64_t rows = page_size; rows == page_size;) {
      rows = 0;
      const std::string after = last;
      sql.run("SELECT host FROM bans WHERE host > $1 ORDER BY host LIMIT $2", {after, page_size},
              [&](const Row& row) {
                hosts.append(row.text(0));
                if (++rows == page_size) last = row.text(0);
              });
    }
    hosts.seal();
    return hosts;
  });
}

Result<bool> DbRestrictionRepo::is_banned(std::string_view host) {
  return database_.read([&](Connection& sql) {
    return sql.one("SELECT 1 FROM bans WHERE host = $1", {host}, first_column<bool>).has_value();
  });
}

Result<std::vector<AccountId>> DbRestrictionRepo::suspended_accounts() {
  return database_.read([](Connection& sql) {
    return sql.all("SELECT id FROM accounts WHERE suspended <> 0 ORDER BY id", {},
                   first_column<AccountId>);
  });
}

}  // namespace tinyhop::db
