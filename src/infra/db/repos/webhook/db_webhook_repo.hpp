#pragma once

#include "domain/webhook/sender.hpp"
#include "domain/webhook/webhooks.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbWebhookRepo final : public webhook::WebhookRepo {
 public:
  explicit DbWebhookRepo(Database& database) : database_(database) {}

  Result<std::vector<webhook::Webhook>> list() override;
  Result<webhook::Webhook> insert(const webhook::Webhook& webhook,
                                  const account::AuditEntry& audit) override;
  Result<webhook::Webhook> update(std::int64_t id, const webhook::Patch& patch,
                                  const account::AuditEntry& audit) override;
  Result<void> enqueue(std::int64_t id, std::string_view body, Instant now) override;
  Result<void> remove(std::int64_t id, const account::AuditEntry& audit) override;

 private:
  Database& database_;
};

class DbQueueRepo final : public webhook::QueueRepo {
 public:
  explicit DbQueueRepo(Database& database) : database_(database) {}

  Result<std::optional<webhook::Turn>> begin_turn(Instant now, Instant lapses_at,
                                                  std::size_t max_messages) override;
  Result<void> end_turn(const webhook::Turn& turn, const webhook::Outcome& outcome,
                        Instant now) override;
  Result<std::int64_t> trim(Instant made_before, std::int64_t max_bytes) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
