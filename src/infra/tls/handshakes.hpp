#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "domain/base/log.hpp"
#include "infra/http/server/waker.hpp"
#include "infra/system/work_queue.hpp"
#include "infra/telemetry/snapshot.hpp"
#include "infra/tls/context.hpp"
#include "infra/tls/session.hpp"

namespace tinyhop::tls {

// A session that its connection lends to a thread of `Handshakes`, and may leave behind there.
class LentSession {
 public:
  LentSession(SSL_CTX* context, http::Waker waker) : session(context), waker_(waker) {}

  // For the connection, which may touch `session` only while it is not away.
  [[nodiscard]] bool is_away() const { return is_away_.load(std::memory_order_acquire); }
  [[nodiscard]] bool was_refused() const { return was_refused_; }
  void abandon();

  Session session;

 private:
  friend class Handshakes;

  [[nodiscard]] bool is_abandoned();
  void give_back();

  std::atomic<bool> is_away_ = false;
  bool was_refused_ = false;
  std::mutex mutex_;  // Guards `waker_`, which is gone once the connection is.
  std::optional<http::Waker> waker_;
};

// The threads that do the costly steps of handshakes, so that event loops never do. Each address
// has a fair share of them. Safe from any thread.
class Handshakes {
 public:
  Handshakes(const Identities& identities, std::size_t threads, Log& log);

  [[nodiscard]] std::shared_ptr<LentSession> new_session(http::Waker waker) const;

  // The session is away until its waker is called. If the queue is full, it or another is refused.
  void take_step(limit::Caller client, std::shared_ptr<LentSession> lent);

  // For each connection that began one.
  void count(bool was_completed) { ++(was_completed ? completed_ : failed_); }

  void measure(telemetry::Snapshot& snapshot);

 private:
  void work_on(std::span<std::shared_ptr<LentSession>> batch);

  Context context_;
  std::atomic<std::uint64_t> completed_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
  system::WorkQueue<std::shared_ptr<LentSession>> queue_;
};

}  // namespace tinyhop::tls
