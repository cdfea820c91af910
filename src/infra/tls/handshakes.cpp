#include "infra/tls/handshakes.hpp"

#include <mutex>
#include <span>
#include <thread>

#include "infra/http/routing/request_queue.hpp"
#include "infra/system/pacer.hpp"

namespace tinyhop::tls {
namespace {

// A loop that shares the core then waits for one step, and not for the kernel's whole time slice.
void take_steps(std::span<std::shared_ptr<LentSession>> sessions) {
  thread_local std::once_flag lowered;
  std::call_once(lowered, system::lower_thread_priority);
  for (const auto& lent : sessions) {
    lent->take_step();
    std::this_thread::yield();
  }
}

}  // namespace

Handshakes::Handshakes(const Identities& identities, std::size_t threads, Log& log)
    : context_(server_context(identities)),
      queue_({.name = "handshake", .threads = threads, .places = 2048 * threads}, log, take_steps) {
}

void Handshakes::take_step(limit::Caller client, std::shared_ptr<LentSession> lent) {
  lent->lend();
  for (const auto& refused : queue_.push(client, std::move(lent))) refused->refuse();
}

void Handshakes::measure(telemetry::Snapshot& snapshot) {
  constexpr telemetry::Metric ended{"tinyhop.tls.handshakes", telemetry::Metric::Kind::counter,
                                    "{handshake}", "TLS handshakes that clients began."};
  snapshot.add(ended, completed_.load(), {{"result", "completed"}});
  snapshot.add(ended, failed_.load(), {{"result", "failed"}});
  http::measure_queue(snapshot, "public", "handshake", queue_.usage());
}

}  // namespace tinyhop::tls
