// The audit log gets only the host of a URL, as its path is often a secret.
#include "domain/webhook/webhooks.hpp"

#include "domain/account/account.hpp"

namespace tinyhop::webhook {

Result<std::vector<Webhook>> Webhooks::list(const account::Actor& actor) {
  TRY(account::require_admin(actor));
  return repo_.list();
}

Result<Webhook> Webhooks::add(const account::Actor& actor, std::string_view url, EventSet events) {
  if (TRY(list(actor)).size() >= max_count) {
    return Error{Fault::conflict,
                 "there are " + std::to_string(max_count) + " webhooks already; delete one first"};
  }
  const url::Target target = TRY(urls_.parse(url).in("url"));
  const Instant now = clock_.now();
  // Receivers read the secret as base64, which any multiple of four base62 digits is.
  const Webhook webhook{.url = target.url(),
                        .secret = "whsec_" + random_.base62(44),
                        .events = events,
                        .created_at = now};
  return repo_.insert(webhook,
                      account::AuditEntry::of(actor, now, "webhook.add", urls_.host_of(target)));
}

Result<Webhook> Webhooks::edit(const account::Actor& actor, std::int64_t id, Patch patch) {
  TRY(account::require_admin(actor));
  auto audit = account::AuditEntry::of(actor, clock_.now(), "webhook.edit", std::to_string(id));
  if (patch.url) {
    const url::Target target = TRY(urls_.parse(*patch.url).in("url"));
    patch.url = target.url();
    audit.detail = "to " + urls_.host_of(target);
  }
  return repo_.update(id, patch, audit);
}

Result<void> Webhooks::remove(const account::Actor& actor, std::int64_t id) {
  TRY(account::require_admin(actor));
  return repo_.remove(
      id, account::AuditEntry::of(actor, clock_.now(), "webhook.delete", std::to_string(id)));
}

Result<void> Webhooks::send(const account::Actor& actor, std::int64_t id, std::string_view body) {
  TRY(account::require_admin(actor));
  return repo_.enqueue(id, body, clock_.now());
}

}  // namespace tinyhop::webhook
