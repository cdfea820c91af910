#include "infra/tls/handshakes.hpp"

#include "infra/http/routing/request_queue.hpp"

namespace tinyhop::tls {

void LentSession::abandon() {
  const std::scoped_lock lock(mutex_);
  waker_.reset();
}

bool LentSession::is_abandoned() {
  const std::scoped_lock lock(mutex_);
  return !waker_;
}

void LentSession::give_back() {
  is_away_.store(false, std::memory_order_release);
  const std::scoped_lock lock(mutex_);
  if (waker_) (*waker_)();
}

Handshakes::Handshakes(const Identities& identities, std::size_t threads, Log& log)
    : context_(server_context(identities)),
      queue_({.name = "handshake", .threads = threads, .places = 2048 * threads, .batch = 8}, log,
             std::bind_front(&Handshakes::work_on, this)) {}

std::shared_ptr<LentSession> Handshakes::new_session(http::Waker waker) const {
  return std::make_shared<LentSession>(context_.get(), waker);
}

void Handshakes::take_step(limit::Caller client, std::shared_ptr<LentSession> lent) {
  lent->is_away_ = true;
  for (const auto& refused : queue_.push(client, std::move(lent))) {
    refused->was_refused_ = true;
    refused->give_back();
  }
}

// A woken loop takes the core if it shares this one, so all are done before any is given back.
void Handshakes::work_on(std::span<std::shared_ptr<LentSession>> batch) {
  for (const auto& lent : batch) {
    if (!lent->is_abandoned()) lent->session.shake_hands();
  }
  for (const auto& lent : batch) lent->give_back();
}

void Handshakes::measure(telemetry::Snapshot& snapshot) {
  constexpr telemetry::Metric ended{"tinyhop.tls.handshakes", telemetry::Metric::Kind::counter,
                                    "{handshake}", "TLS handshakes that clients began."};
  snapshot.add(ended, completed_.load(), {{"result", "completed"}});
  snapshot.add(ended, failed_.load(), {{"result", "failed"}});
  http::measure_queue(snapshot, "public", "handshake", queue_.usage());
}

}  // namespace tinyhop::tls
