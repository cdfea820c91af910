#pragma once

#include <list>

#include "app/wiring/core.hpp"
#include "infra/db/repos/webhook/db_webhook_repo.hpp"
#include "infra/http/routing/route.hpp"
#include "infra/system/periodic.hpp"
#include "infra/webhook/http_webhook_client.hpp"

namespace tinyhop::app {

// Sends what `core.outbox` has queued, in the background, until destroyed.
class Webhooks {
 public:
  explicit Webhooks(Core& core);

  http::Routes admin_routes();

 private:
  Core& core_;
  db::DbWebhookRepo repo_{core_.database};
  db::DbQueueRepo queue_{core_.database};
  webhook::Webhooks service_{repo_, core_.unicode, core_.random, core_.clock};
  std::list<webhook::HttpWebhookClient> senders_;
  std::list<system::Periodic> jobs_;
};

}  // namespace tinyhop::app
