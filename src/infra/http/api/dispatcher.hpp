#pragma once

#include <atomic>
#include <string>

#include "domain/account/authenticator.hpp"
#include "domain/clock.hpp"
#include "domain/crypto.hpp"
#include "domain/limit/limits.hpp"
#include "domain/log.hpp"
#include "infra/http/api/cors.hpp"
#include "infra/http/api/refusals.hpp"
#include "infra/http/api/router.hpp"
#include "infra/http/api/session_cookie.hpp"
#include "infra/http/api/trusted_proxies.hpp"
#include "infra/http/handler.hpp"
#include "infra/system/work_queue.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::api {

// The API of one listener: routes a request, moves it to its lane, checks who is asking, and turns
// what the handler returns into a response.
class Dispatcher final : public http::Handler {
 public:
  struct Ports {
    account::Authenticator& gate;
    const SessionCookie& cookie;
    const Refusals& refusals;
    limit::Limits& limits;
    const TrustedProxies& proxies;
    Random& random;
    const Clock& clock;
    Log& log;
    std::size_t creation_groups;  // How many are worth having in the store at once.
  };

  Dispatcher(const Ports& ports, Routes routes, Cors cors = Cors());

  void handle(const http::Request& request, http::Exchange& exchange) override;
  [[nodiscard]] http::Response refusal(int status, std::string_view detail) const override;

  void measure(telemetry::Snapshot& snapshot, std::string_view listener);

 private:
  struct Job {
    http::Deferred deferred;
    Router::Match match;
  };
  using Queue = system::WorkQueue<Job>;

  Queue make_lane(const Queue::Shape& shape);
  Queue& queue_for(Lane lane);

  [[nodiscard]] http::Response unrouted(const http::Request& request) const;
  void answer_alone(Job& job);
  void answer_together(std::span<Job> jobs);
  http::Response answer(const http::Request& request, Router::Match match);
  http::Response respond(const http::Request& request, const Route& route,
                         const std::function<Result<http::Response>()>& work);
  Result<account::Actor> caller_of(const http::Request& request, const Route& route);
  Result<account::Actor> admit(const http::Request& request, const Route& route);
  Result<account::Actor> identify(const http::Request& request, const Route& route);

  Ports ports_;
  Router router_;
  Cors cors_;
  std::string id_prefix_;
  std::atomic<std::uint64_t> requests_ = 0;

  // A writer holds its thread until the commit, so the quick lane's width bounds a commit's group.
  Queue quick_ = make_lane({.name = "api", .threads = 64, .capacity = 4096});
  Queue creation_ = make_lane({.name = "api-creation",
                               .threads = 64,
                               .capacity = 4096,
                               .batch = 64,
                               .busy_threads = ports_.creation_groups});
  Queue slow_ = make_lane({.name = "api-slow", .threads = 4, .capacity = 256});
  Queue password_ = make_lane({.name = "api-password", .threads = 2, .capacity = 64});
};

}  // namespace tinyhop::api
