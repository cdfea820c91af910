#include "app/wiring/transfers.hpp"

#include "infra/http/api/transfer_routes.hpp"
#include "infra/http/api/yourls_routes.hpp"

namespace tinyhop::app {
namespace {

api::TransferServices transfer_services(Transfers& transfers) {
  const Links& links = transfers.links;
  return {transfers.import_ports(), *links.limits, links.core.log, links.base_url.url()};
}

}  // namespace

transfer::ImportJob::Ports Transfers::import_ports() {
  const Core& core = links.core;
  return {{links.rules, core.clock, core.settings.links.default_lifetime},
          {repo, links.ids, links.keygen->generator()}};
}

api::Routes Transfers::public_routes() {
  Accounts& accounts = *links.accounts;
  return api::joined({
      api::transfer_routes(transfer_services(*this), api::Access::user),
      api::yourls_routes({accounts.public_gate(), accounts.public_sign_in(*links.limits),
                          *links.limits, links.core.targets, links.rules, links.creator,
                          links.service, links.resolver, charts, links.base_url.url()}),
  });
}

api::Routes Transfers::admin_routes() {
  return api::transfer_routes(transfer_services(*this), api::Access::admin);
}

}  // namespace tinyhop::app
