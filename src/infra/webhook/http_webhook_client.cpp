#include "infra/webhook/http_webhook_client.hpp"

#include <fmt/core.h>

#include "infra/crypto/base64.hpp"

namespace tinyhop::webhook {
namespace {

Result<std::string> signing_key_of(std::string_view secret) {
  auto key = crypto::from_base64(secret.substr(secret.find('_') + 1), crypto::Base64::standard);
  if (!key) return Error{Fault::internal, "the stored secret is damaged"};
  return *std::move(key);
}

std::string signature_of(const Digest& digest) {
  return "v1," +
         crypto::to_base64(std::as_bytes(std::span(digest.bytes)), crypto::Base64::standard);
}

}  // namespace

Result<void> HttpWebhookClient::deliver(const Webhook& webhook, const Message& message,
                                        Duration timeout, const std::stop_token& stop) {
  // With the time, an id stays unique when a database is restored from a backup.
  const std::string id =
      fmt::format("msg_{}_{}", message.created_at.time_since_epoch().count(), message.id);
  const std::string timestamp = std::to_string(
      std::chrono::floor<std::chrono::seconds>(clock_.now()).time_since_epoch().count());
  const Digest digest = hasher_.hmac(TRY(signing_key_of(webhook.secret)),
                                     fmt::format("{}.{}.{}", id, timestamp, message.body));
  const outbound::Request request{.method = "POST",
                                  .url = webhook.url,
                                  .headers = {{"Content-Type", "application/json"},
                                              {"webhook-id", id},
                                              {"webhook-timestamp", timestamp},
                                              {"webhook-signature", signature_of(digest)}},
                                  .body = message.body,
                                  .timeout = timeout};
  const outbound::Reply reply = TRY(client_.send(request, stop));
  if (reply.succeeded()) return {};
  return Error{Fault::unavailable, fmt::format("the receiver answered {}", reply.status)};
}

}  // namespace tinyhop::webhook
