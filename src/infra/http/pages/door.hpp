#pragma once

#include "domain/link/doorkeeper.hpp"
#include "domain/log.hpp"
#include "infra/http/api/departures.hpp"
#include "infra/http/api/refusals.hpp"
#include "infra/http/api/request_queue.hpp"
#include "infra/http/api/trusted_proxies.hpp"
#include "infra/http/handler.hpp"
#include "infra/http/pages/site.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::pages {

// Answers the visitors of guarded links: with a redirect, or with a page that shows no target. It
// has threads of its own, so that neither commits nor password checks hold up other redirects.
class Door {
 public:
  struct Ports {
    link::Doorkeeper& keeper;
    const api::Departures& departures;
    const Site& site;
    const api::Refusals& refusals;
    const api::TrustedProxies& proxies;
    const Clock& clock;
    Log& log;
  };

  explicit Door(const Ports& ports) : ports_(ports) {}

  // Never blocks. Safe from any thread.
  void receive(http::Deferred deferred, link::RoutePtr route);

  void measure(telemetry::Snapshot& snapshot);

 private:
  struct Visit {
    http::Deferred deferred;
    link::RoutePtr route;
  };
  using Queue = api::RequestQueue<Visit>;

  Queue make_queue(const system::QueueShape& shape);
  void answer_each(std::span<Visit> visits) const;
  [[nodiscard]] Result<http::Response> answer(const http::Request& request,
                                              const link::Route& route) const;
  [[nodiscard]] http::Response form(const link::Terms& terms, const Error* refusal) const;

  Ports ports_;

  // A visitor holds a thread until the commit, so a commit's group is at most the first's width.
  Queue visits_ = make_queue({.name = "link_visit", .threads = 64, .places = 4096});
  Queue passwords_ = make_queue({.name = "link_password", .threads = 2, .places = 64});
};

}  // namespace tinyhop::pages
