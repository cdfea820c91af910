#pragma once

#include "domain/base/crypto.hpp"
#include "domain/webhook/sender.hpp"
#include "infra/outbound/http_client.hpp"

namespace tinyhop::webhook {

// Posts messages, signed as the Standard Webhooks specification says. For one thread at a time.
class HttpWebhookClient final : public WebhookClient {
 public:
  HttpWebhookClient(const Hasher& hasher, const Clock& clock) : hasher_(hasher), clock_(clock) {}

  Result<void> deliver(const Webhook& webhook, const Message& message, Duration timeout,
                       const std::stop_token& stop) override;

 private:
  const Hasher& hasher_;
  const Clock& clock_;
  outbound::HttpClient client_;
};

}  // namespace tinyhop::webhook
