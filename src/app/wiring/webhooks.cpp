#include "app/wiring/webhooks.hpp"

#include "infra/http/api/admin/webhook_routes.hpp"

namespace tinyhop::app {

Webhooks::Webhooks(Core& core) : core_(core) {
  using namespace std::chrono_literals;
  constexpr std::size_t senders = 3;  // So that a receiver which hangs holds up no other.
  while (senders_.size() < senders) {
    webhook::Sender sender(queue_, senders_.emplace_back(core.hasher, core.clock), core.clock,
                           core.log);
    jobs_.emplace_back("webhook", 500ms, core.log,
                       [this, sender](const std::stop_token& stop) mutable {
                         return core_.outbox.is_idle() ? Result<void>() : sender.send_due(stop);
                       });
  }
  jobs_.emplace_back("webhook-trim", 1min, core.log, [this](const std::stop_token& /*stop*/) {
    if (core_.outbox.is_idle()) return Result<void>();
    return webhook::trim_queues(queue_, core_.clock.now(), core_.log);
  });
}

http::Routes Webhooks::admin_routes() {
  return http::api::webhook_routes(service_, core_.clock);
}

}  // namespace tinyhop::app
