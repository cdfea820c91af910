#include "infra/db/repos/webhook/webhook_outbox.hpp"

#include <algorithm>

namespace tinyhop::db {

Result<void> WebhookOutbox::reload() {
  const std::scoped_lock lock(reloading_);
  const Result<webhook::EventSet> wanted = database_.read([](Connection& sql) {
    webhook::EventSet events;
    sql.run("SELECT events FROM webhooks", {},
            [&](const Row& row) { events |= row.get<std::uint64_t>(0); });
    return events;
  });
  wanted_ = wanted ? *wanted : ~webhook::EventSet();
  return wanted ? Result<void>() : wanted.error();
}

void WebhookOutbox::on_changes(std::span<const Change> changes) {
  const auto matters = [](const Change& change) {
    return change.topic == Change::Topic::webhook || change.topic == Change::Topic::everything;
  };
  if (std::ranges::any_of(changes, matters)) std::ignore = reload();
}

void WebhookOutbox::add(Connection& sql, webhook::Event event,
                        std::span<const EventBody> bodies) const {
  if (bodies.empty()) return;
  const auto webhooks = sql.all("SELECT id FROM webhooks WHERE (events & $1) <> 0",
                                {1 << static_cast<int>(event)}, first_column<std::int64_t>);
  for (const std::int64_t webhook : webhooks) insert_messages(sql, webhook, bodies, clock_.now());
}

void insert_messages(Connection& sql, std::int64_t webhook, std::span<const EventBody> bodies,
                     Instant now) {
  std::vector<Params> rows;
  rows.reserve(bodies.size());
  for (const auto& [text, owner, link] : bodies)
    rows.push_back({webhook, now, owner, link, text.size(), text});
  sql.run_each(
      R"(INSERT INTO webhook_messages (webhook_id, created_at, due_at, owner_id, link_id, size, body)
         VALUES ($1, $2, $2, $3, $4, $5, $6))",
      rows);
}

}  // namespace tinyhop::db
