#include "infra/db/repos/visit/visit_tables.hpp"

namespace tinyhop::db {
namespace {

void queue_visit_moves(Connection& sql, LinkId link, std::optional<AccountId> new_owner) {
  lock_visits(sql);
  std::optional<AccountId> owner;
  ClickCount clicks;
  sql.run("SELECT owner_id, clicks, imported_clicks FROM link_totals WHERE link_id = $1", {link},
          [&](const Row& row) {
            owner = row.get<AccountId>(0);
            clicks = {row.integer(1), row.integer(2)};
          });
  if (!owner || owner == new_owner) return;
  add_clicks(sql, *owner, {-clicks.all, -clicks.imported});
  if (new_owner) add_clicks(sql, *new_owner, clicks);
  sql.run(R"(INSERT INTO visit_moves (link_id, from_owner, to_owner, day, summary, detail)
             SELECT subject_id, $2, $3, day, summary, detail
             FROM visit_segments WHERE scope = 0 AND subject_id = $1)",
          {link, owner, new_owner});
}

}  // namespace

void erase_visits(Transaction& transaction, LinkId link) {
  queue_visit_moves(transaction.sql, link, std::nullopt);
  transaction.sql.run("DELETE FROM visit_segments WHERE scope = 0 AND subject_id = $1", {link});
  transaction.sql.run("DELETE FROM visit_erasures WHERE link_id = $1", {link});
}

void transfer_visits(Transaction& transaction, LinkId link, AccountId owner) {
  queue_visit_moves(transaction.sql, link, owner);
}

void add_clicks(Connection& sql, AccountId owner, ClickCount clicks) {
  if (clicks.all == 0) return;
  sql.queue(R"(INSERT INTO click_counts (owner_id, clicks, imported_clicks) VALUES ($1, $2, $3)
               ON CONFLICT (owner_id) DO UPDATE
               SET clicks = click_counts.clicks + excluded.clicks,
                   imported_clicks = click_counts.imported_clicks + excluded.imported_clicks)",
            {owner, clicks.all, clicks.imported});
}

void lock_visits(Connection& sql) {
  sql.run("UPDATE visit_fold SET folded_through = folded_through");
}

}  // namespace tinyhop::db
