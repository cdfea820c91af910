#pragma once

#include <vector>

#include "domain/account/audit.hpp"
#include "domain/base/crypto.hpp"
#include "domain/url/target.hpp"
#include "domain/webhook/webhook.hpp"

namespace tinyhop::webhook {

// Whatever is not set stays as it is.
struct Patch {
  std::optional<std::string> url{};
  std::optional<EventSet> events{};
};

// Calls may block, are safe from any thread, and fail with `not_found` for an unknown id.
class WebhookRepo {
 public:
  virtual ~WebhookRepo() = default;

  virtual Result<std::vector<Webhook>> list() = 0;
  virtual Result<Webhook> insert(const Webhook& webhook, const account::AuditEntry& audit) = 0;

  // These two also end any back-off, so that what is queued is tried again at once.
  virtual Result<Webhook> update(std::int64_t id, const Patch& patch,
                                 const account::AuditEntry& audit) = 0;
  virtual Result<void> enqueue(std::int64_t id, std::string_view body, Instant now) = 0;

  // With its queue.
  virtual Result<void> remove(std::int64_t id, const account::AuditEntry& audit) = 0;
};

// The webhooks, for admins alone: the server calls whatever address is set here.
// Safe from any thread.
class Webhooks {
 public:
  static constexpr std::size_t max_count = 20;

  Webhooks(WebhookRepo& repo, const url::Unicode& unicode, Random& random, const Clock& clock)
      : repo_(repo), urls_(unicode, {"http", "https"}), random_(random), clock_(clock) {}

  Result<std::vector<Webhook>> list(const account::Actor& actor);
  Result<Webhook> add(const account::Actor& actor, std::string_view url, EventSet events);
  Result<Webhook> edit(const account::Actor& actor, std::int64_t id, Patch patch);
  Result<void> remove(const account::Actor& actor, std::int64_t id);

  // Queues `body` for this webhook, whatever its events.
  Result<void> send(const account::Actor& actor, std::int64_t id, std::string_view body);

 private:
  WebhookRepo& repo_;
  url::TargetParser urls_;
  Random& random_;
  const Clock& clock_;
};

}  // namespace tinyhop::webhook
