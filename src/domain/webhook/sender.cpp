#include "domain/webhook/sender.hpp"

#include <algorithm>

namespace tinyhop::webhook {
namespace {

constexpr std::size_t messages_per_turn = 100;
constexpr Duration turn_length = std::chrono::seconds(5);
constexpr Duration delivery_timeout = std::chrono::seconds(10);
// Twice the longest turn, for a slow store and for clocks that differ.
constexpr Duration turn_lease = 2 * (turn_length + delivery_timeout);

// A second, doubled for each earlier failure.
Duration back_off(std::int64_t earlier_failures, Duration longest) {
  const std::chrono::seconds doubled(1 << std::min<std::int64_t>(earlier_failures, 20));
  return std::min<Duration>(doubled, longest);
}

}  // namespace

Result<void> Sender::send_due(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const Instant now = clock_.now();
    const std::optional<Turn> turn =
        TRY(queue_.begin_turn(now, now + turn_lease, messages_per_turn));
    if (!turn) break;
    const Outcome outcome = take(*turn, stop);
    TRY(queue_.end_turn(*turn, outcome, clock_.now()));
  }
  return {};
}

Outcome Sender::take(const Turn& turn, const std::stop_token& stop) {
  Outcome outcome;
  const Tick end = clock_.tick() + turn_length;
  for (const Message& message : turn.messages) {
    if (clock_.tick() >= end || stop.stop_requested()) break;
    const Result<void> sent = client_.deliver(turn.webhook, message, delivery_timeout, stop);
    if (sent) {
      outcome.delivered.push_back(message.id);
    } else if (!stop.stop_requested()) {
      const std::string& cause = sent.error().detail;
      const std::int64_t failures = outcome.delivered.empty() ? turn.webhook.failures : 0;
      if (failures == 0) {
        log_.warn("a webhook is failing", {{"webhook", turn.webhook.id}, {"cause", cause}});
      }
      const Instant now = clock_.now();
      outcome.failure = {message.id, cause, now + back_off(message.failures, std::chrono::hours(1)),
                         now + back_off(failures, std::chrono::minutes(5))};
      break;
    }
  }
  return outcome;
}

Result<void> trim_queues(QueueRepo& queue, Instant now, Log& log) {
  constexpr std::int64_t max_bytes = 256 << 20;
  const std::int64_t dropped = TRY(queue.trim(now - std::chrono::days(3), max_bytes));
  if (dropped > 0) log.warn("dropped webhook events that went undelivered", {{"events", dropped}});
  return {};
}

}  // namespace tinyhop::webhook
