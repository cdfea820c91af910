#pragma once

#include <stop_token>
#include <vector>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "domain/webhook/webhook.hpp"

namespace tinyhop::webhook {

// The sole right to send to one webhook, until it is given back or lapses.
struct Turn {
  Webhook webhook;
  Instant lapses_at;
  std::vector<Message> messages;  // Those that are due, longest waiting first.
};

struct Outcome {
  struct Failure {
    std::int64_t message;
    std::string cause;
    Instant message_due_at;
    Instant webhook_due_at;
  };

  std::vector<std::int64_t> delivered{};
  std::optional<Failure> failure{};
};

// Calls may block. Any number of threads and instances may make any of them at once.
class QueueRepo {
 public:
  virtual ~QueueRepo() = default;

  // For the webhook that has waited longest among those that have messages due and are free.
  virtual Result<std::optional<Turn>> begin_turn(Instant now, Instant lapses_at,
                                                 std::size_t max_messages) = 0;

  // A turn that has passed to another sender records only what it delivered.
  virtual Result<void> end_turn(const Turn& turn, const Outcome& outcome, Instant now) = 0;

  // Drops the messages made before then, and the oldest of any queue of over `max_bytes`.
  // Returns how many.
  virtual Result<std::int64_t> trim(Instant made_before, std::int64_t max_bytes) = 0;
};

class WebhookClient {
 public:
  virtual ~WebhookClient() = default;

  // Succeeds if the receiver accepts the message within `timeout`.
  virtual Result<void> deliver(const Webhook& webhook, const Message& message, Duration timeout,
                               const std::stop_token& stop) = 0;
};

// Delivers each message at least once. A failure delays the webhook, which spares a receiver that
// is down, and the message for longer, so that one which is always refused holds up no others.
// For one thread; any number of senders may share a store.
class Sender {
 public:
  Sender(QueueRepo& queue, WebhookClient& client, const Clock& clock, Log& log)
      : queue_(queue), client_(client), clock_(clock), log_(log) {}

  // Returns when nothing more is due.
  Result<void> send_due(const std::stop_token& stop = {});

 private:
  Outcome take(const Turn& turn, const std::stop_token& stop);

  QueueRepo& queue_;
  WebhookClient& client_;
  const Clock& clock_;
  Log& log_;
};

// Keeps the queues within their limits of age and size.
Result<void> trim_queues(QueueRepo& queue, Instant now, Log& log);

}  // namespace tinyhop::webhook
