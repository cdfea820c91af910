#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <string>

#include "domain/base/ids.hpp"
#include "domain/webhook/webhook.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

struct EventBody {
  std::string text;
  AccountId owner = AccountId::nobody;  // Whose share of a queue it takes.
  LinkId link = LinkId::none;           // Whose purge takes it out of the queue.
};

// Queues events in the transaction that they tell of, so that both are kept or neither is. It knows
// from memory which events anyone wants, so the others cost no query. Safe from any thread.
class WebhookOutbox final : public ChangeListener {
 public:
  WebhookOutbox(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  // Until this succeeds every event counts as wanted, which costs time but loses nothing.
  Result<void> reload();
  void on_changes(std::span<const Change> changes) override;

  [[nodiscard]] bool is_idle() const { return wanted_.load().none(); }
  [[nodiscard]] bool wants(webhook::Event event) const {
    return wanted_.load().test(static_cast<std::size_t>(event));
  }

  // A message of each body for each webhook that wants such events.
  void add(Connection& sql, webhook::Event event, std::span<const EventBody> bodies) const;

 private:
  Database& database_;
  const Clock& clock_;
  std::mutex reloading_;  // So that an older reading never replaces a newer.
  std::atomic<webhook::EventSet> wanted_{~webhook::EventSet()};
};

void insert_messages(Connection& sql, std::int64_t webhook, std::span<const EventBody> bodies,
                     Instant now);

}  // namespace tinyhop::db
