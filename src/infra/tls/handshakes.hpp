#pragma once

#include <atomic>
#include <memory>

#include "domain/base/log.hpp"
#include "infra/system/work_queue.hpp"
#include "infra/telemetry/snapshot.hpp"
#include "infra/tls/context.hpp"
#include "infra/tls/lent_session.hpp"

namespace tinyhop::tls {

// The threads that do the costly steps of handshakes, so that event loops never do. Each address
// has a fair share of them. Safe from any thread.
class Handshakes {
 public:
  Handshakes(const Identities& identities, std::size_t threads, Log& log);

  [[nodiscard]] SSL_CTX* context() const { return context_.get(); }

  // If the queue is full, this session or another is refused.
  void take_step(limit::Caller client, std::shared_ptr<LentSession> lent);

  // For each connection that began one.
  void count(bool was_completed) { ++(was_completed ? completed_ : failed_); }

  void measure(telemetry::Snapshot& snapshot);

 private:
  Context context_;
  std::atomic<std::uint64_t> completed_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
  system::WorkQueue<std::shared_ptr<LentSession>> queue_;
};

}  // namespace tinyhop::tls
