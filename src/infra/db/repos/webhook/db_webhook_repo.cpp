// Whoever writes to a webhook and its messages locks the webhook's row first.
#include "infra/db/repos/webhook/db_webhook_repo.hpp"

#include <map>
#include <numeric>

#include "infra/db/repos/account/audit_table.hpp"
#include "infra/db/repos/webhook/webhook_outbox.hpp"

namespace tinyhop::db {
namespace {

using webhook::Webhook;

constexpr std::string_view select_webhooks =
    R"(SELECT id, url, secret, events, created_at, failures, last_error, last_delivered_at, dropped,
              (SELECT count(*) FROM webhook_messages WHERE webhook_id = webhooks.id),
              (SELECT count(*) FROM webhook_messages m
               WHERE m.webhook_id = webhooks.id AND m.failures > 0)
       FROM webhooks)";

Webhook read_webhook(const Row& row) {
  return {row.integer(0),          row.get<std::string>(1),
          row.get<std::string>(2), row.get<std::uint64_t>(3),
          row.get<Instant>(4),     row.integer(5),
          row.get<std::string>(6), row.maybe<Instant>(7),
          row.integer(8),          row.integer(9),
          row.integer(10)};
}

webhook::Message read_message(const Row& row) {
  return {row.integer(0), row.get<Instant>(1), row.integer(2), row.get<std::string>(3)};
}

Error no_such_webhook() {
  return {Fault::not_found, "there is no webhook with that id"};
}

Result<void> end_back_off(Connection& sql, std::int64_t id, Instant now) {
  if (sql.run("UPDATE webhooks SET due_at = 0 WHERE id = $1", {id}) == 0) return no_such_webhook();
  sql.run("UPDATE webhook_messages SET due_at = $2 WHERE webhook_id = $1 AND due_at > $2",
          {id, now});
  return {};
}

// How the last URL fared says nothing of the new one.
void move_webhook(Connection& sql, std::int64_t id, std::string_view url) {
  const std::int64_t moved = sql.run(
      R"(UPDATE webhooks SET url = $2, failures = 0, last_error = '', last_delivered_at = NULL
         WHERE id = $1 AND url <> $2)",
      {id, url});
  if (moved == 0) return;
  sql.run("UPDATE webhook_messages SET failures = 0 WHERE webhook_id = $1 AND failures > 0", {id});
}

void note_webhook_change(Transaction& transaction, const account::AuditEntry& audit) {
  append_audit(transaction, audit);
  transaction.changes.push_back({Change::Topic::webhook});
}

std::optional<std::int64_t> next_due_webhook(Connection& sql, Instant now) {
  return sql.one(R"(SELECT id FROM webhooks w
                    WHERE due_at <= $1 AND leased_until <= $1 AND EXISTS
                      (SELECT 1 FROM webhook_messages m
                       WHERE m.webhook_id = w.id AND m.due_at <= $1)
                    ORDER BY due_at LIMIT 1)",
                 {now}, first_column<std::int64_t>);
}

// With only what sending needs. Nothing if another sender was first.
std::optional<Webhook> lease_webhook(Connection& sql, std::int64_t id, Instant now, Instant until) {
  return sql.one(R"(UPDATE webhooks SET leased_until = $3
                    WHERE id = $1 AND due_at <= $2 AND leased_until <= $2
                    RETURNING url, secret, failures)",
                 {id, now, until}, [&](const Row& row) {
                   return Webhook{.id = id,
                                  .url = row.get<std::string>(0),
                                  .secret = row.get<std::string>(1),
                                  .failures = row.integer(2)};
                 });
}

std::int64_t delete_messages(Connection& sql, std::span<const std::int64_t> ids) {
  std::vector<Params> rows;
  for (const std::int64_t id : ids) rows.push_back({id});
  const auto deleted = sql.run_each("DELETE FROM webhook_messages WHERE id = $1", rows);
  return std::reduce(deleted.begin(), deleted.end());
}

// By webhook, including any that was deleted while a message for it was being added. A queue
// that is too large loses the oldest messages of the owners who have most of it.
std::map<std::int64_t, std::vector<std::int64_t>> surplus_messages(Connection& sql,
                                                                   Instant made_before,
                                                                   std::int64_t max_bytes) {
  std::map<std::int64_t, std::vector<std::int64_t>> surplus;
  sql.run(R"(WITH by_owner AS
               (SELECT webhook_id, id, created_at, size,
                       sum(size) OVER (PARTITION BY webhook_id, owner_id ORDER BY id DESC) AS share
                FROM webhook_messages),
             by_webhook AS
               (SELECT webhook_id, id, created_at,
                       sum(size) OVER (PARTITION BY webhook_id ORDER BY share, id DESC) AS bytes
                FROM by_owner)
             SELECT webhook_id, id FROM by_webhook
             WHERE created_at < $1 OR CAST(bytes AS BIGINT) > $2)",
          {made_before, max_bytes},
          [&](const Row& row) { surplus[row.integer(0)].push_back(row.integer(1)); });
  return surplus;
}

}  // namespace

Result<std::vector<Webhook>> DbWebhookRepo::list() {
  return database_.read([](Connection& sql) {
    return sql.all(std::string(select_webhooks) + " ORDER BY id", {}, read_webhook);
  });
}

Result<Webhook> DbWebhookRepo::insert(const Webhook& webhook, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) {
    Webhook stored = webhook;
    transaction.sql.run(
        R"(INSERT INTO webhooks (url, secret, events, created_at) VALUES ($1, $2, $3, $4)
           RETURNING id)",
        {webhook.url, webhook.secret, webhook.events.to_ulong(), webhook.created_at},
        [&](const Row& row) { stored.id = row.integer(0); });
    note_webhook_change(transaction, audit);
    return stored;
  });
}

Result<Webhook> DbWebhookRepo::update(std::int64_t id, const webhook::Patch& patch,
                                      const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<Webhook> {
    Connection& sql = transaction.sql;
    TRY(end_back_off(sql, id, audit.at));
    if (patch.url) move_webhook(sql, id, *patch.url);
    if (patch.events) {
      sql.run("UPDATE webhooks SET events = $2 WHERE id = $1", {id, patch.events->to_ulong()});
    }
    note_webhook_change(transaction, audit);
    return sql.one(std::string(select_webhooks) + " WHERE id = $1", {id}, read_webhook).value();
  });
}

Result<void> DbWebhookRepo::enqueue(std::int64_t id, std::string_view body, Instant now) {
  return database_.write([&](Transaction& transaction) -> Result<void> {
    TRY(end_back_off(transaction.sql, id, now));
    insert_messages(transaction.sql, id, std::array{EventBody{std::string(body)}}, now);
    return {};
  });
}

Result<void> DbWebhookRepo::remove(std::int64_t id, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<void> {
    Connection& sql = transaction.sql;
    if (sql.run("DELETE FROM webhooks WHERE id = $1", {id}) == 0) return no_such_webhook();
    sql.run("DELETE FROM webhook_messages WHERE webhook_id = $1", {id});
    note_webhook_change(transaction, audit);
    return {};
  });
}

Result<std::optional<webhook::Turn>> DbQueueRepo::begin_turn(Instant now, Instant lapses_at,
                                                             std::size_t max_messages) {
  // A read first, which spares an idle server the write lock.
  const auto id = TRY(database_.read([&](Connection& sql) { return next_due_webhook(sql, now); }));
  if (!id) return std::nullopt;
  return database_.write([&](Transaction& transaction) -> std::optional<webhook::Turn> {
    std::optional<Webhook> leased = lease_webhook(transaction.sql, *id, now, lapses_at);
    if (!leased) return std::nullopt;
    auto messages = transaction.sql.all(
        R"(SELECT id, created_at, failures, body FROM webhook_messages
           WHERE webhook_id = $1 AND due_at <= $2 ORDER BY due_at, id LIMIT $3)",
        {id, now, max_messages}, read_message);
    return webhook::Turn{std::move(*leased), lapses_at, std::move(messages)};
  });
}

Result<void> DbQueueRepo::end_turn(const webhook::Turn& turn, const webhook::Outcome& outcome,
                                   Instant now) {
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    const std::int64_t id = turn.webhook.id;
    const auto& failure = outcome.failure;
    const std::int64_t released = sql.run(
        "UPDATE webhooks SET leased_until = 0, due_at = $3 WHERE id = $1 AND leased_until = $2",
        {id, turn.lapses_at, failure ? failure->webhook_due_at : now});
    if (!outcome.delivered.empty()) {
      delete_messages(sql, outcome.delivered);
      sql.run(R"(UPDATE webhooks SET failures = 0, last_delivered_at = $3, last_error =
                   CASE WHEN EXISTS (SELECT 1 FROM webhook_messages m
                                     WHERE m.webhook_id = $1 AND m.failures > 0)
                        THEN last_error ELSE '' END
                 WHERE id = $1 AND url = $2)",
              {id, turn.webhook.url, now});
    }
    if (released == 0 || !failure) return;
    const std::int64_t noted = sql.run(
        "UPDATE webhooks SET failures = failures + 1, last_error = $3 WHERE id = $1 AND url = $2",
        {id, turn.webhook.url, failure->cause});
    if (noted == 0) return;
    sql.run("UPDATE webhook_messages SET failures = failures + 1, due_at = $2 WHERE id = $1",
            {failure->message, failure->message_due_at});
  });
}

Result<std::int64_t> DbQueueRepo::trim(Instant made_before, std::int64_t max_bytes) {
  constexpr std::size_t rows_per_commit = 1000;
  const auto surplus = TRY(database_.read(
      [&](Connection& sql) { return surplus_messages(sql, made_before, max_bytes); }));
  std::int64_t dropped = 0;
  for (const auto& queue : surplus) {
    for (std::span rest(queue.second); !rest.empty();) {
      const auto ids = rest.first(std::min(rest.size(), rows_per_commit));
      rest = rest.subspan(ids.size());
      dropped += TRY(database_.write([&](Transaction& transaction) {
        constexpr std::string_view count =
            "UPDATE webhooks SET dropped = dropped + $2 WHERE id = $1";
        transaction.sql.run(count, {queue.first, 0});  // For the lock.
        const std::int64_t deleted = delete_messages(transaction.sql, ids);
        transaction.sql.run(count, {queue.first, deleted});
        return deleted;
      }));
    }
  }
  return dropped;
}

}  // namespace tinyhop::db
