#include "infra/http/api/dispatcher.hpp"

#include "infra/http/api/replies.hpp"
#include "infra/log/request_scope.hpp"
#include "infra/telemetry/span.hpp"

namespace tinyhop::api {
namespace {

Error no_credential() {
  return {Fault::unauthenticated, "send an API key or a token as `Authorization: Bearer KEY`"};
}

Result<std::string_view> bearer_of(std::string_view authorization) {
  if (ascii::equal_ignoring_case(ascii::take_until(authorization, ' '), "Bearer")) {
    if (const std::string_view token = ascii::trim(authorization); !token.empty()) return token;
  }
  return no_credential();
}

bool only_reads(http::Method method) {
  return method == http::Method::get || method == http::Method::head;
}

Result<void> check_access(const account::Actor& actor, Access access, http::Method method) {
  if (access >= Access::user && !actor.is_user()) {
    return Error{Fault::forbidden,
                 "a manage token is good only for its link's statistics and deletion"};
  }
  if (access == Access::admin && !actor.spans_owners) {
    return Error{Fault::forbidden, "only an admin can do this"};
  }
  if (actor.read_only && !only_reads(method)) {
    return Error{Fault::forbidden, "this API key is read-only"};
  }
  return {};
}

}  // namespace

Dispatcher::Dispatcher(const Ports& ports, Routes routes, Cors cors)
    : ports_(ports),
      router_(std::move(routes)),
      cors_(std::move(cors)),
      id_prefix_(ports.random.base62(8) + '-') {}

void Dispatcher::handle(const http::Request& request, http::Exchange& exchange) {
  Router::Match match = router_.find(request.method, request.path);
  exchange.name_route(match.route == nullptr ? "" : match.route->pattern);
  if (match.route == nullptr) return exchange.send(unrouted(request));
  const Lane lane = match.route->lane;
  if (lane == Lane::loop) return exchange.send(answer(request, std::move(match)));

  Job job{exchange.defer(), std::move(match)};
  if (queue_for(lane).try_push(job)) return;
  http::Response response = ports_.refusals.of(request, overloaded());
  cors_.annotate(request, response);
  std::move(job.deferred).send(std::move(response));
}

http::Response Dispatcher::refusal(int status, std::string_view detail) const {
  return problem(status, detail);
}

void Dispatcher::measure(telemetry::Snapshot& snapshot, std::string_view listener) {
  for (const auto& [name, lane] : {std::pair{"quick", Lane::quick},
                                   {"creation", Lane::creation},
                                   {"slow", Lane::slow},
                                   {"password", Lane::password}}) {
    snapshot.add(telemetry::queue_depth, queue_for(lane).size(),
                 {{"listener", listener}, {"queue", name}});
  }
}

Dispatcher::Queue Dispatcher::make_lane(const Queue::Shape& shape) {
  return {shape, [this](std::span<Job> jobs) {
            if (jobs.size() == 1) return answer_alone(jobs.front());
            try {
              answer_together(jobs);
            } catch (const std::exception& exception) {
              ports_.log.error("a handler failed", {{"cause", exception.what()}});
            }
          }};
}

Dispatcher::Queue& Dispatcher::queue_for(Lane lane) {
  if (lane == Lane::creation) return creation_;
  if (lane == Lane::password) return password_;
  return lane == Lane::slow ? slow_ : quick_;
}

http::Response Dispatcher::unrouted(const http::Request& request) const {
  const std::string methods = router_.methods_for(request.path);
  http::Response response;
  if (methods.empty()) {
    response =
        ports_.refusals.of(request, {Fault::not_found, "there is no such route on this listener"});
  } else {
    response = request.method == http::Method::options ? no_content()
                                                       : problem(405, "this path takes " + methods);
    response.headers.emplace_back("Allow", methods);
  }
  cors_.annotate(request, response);
  return response;
}

void Dispatcher::answer_alone(Job& job) {
  const telemetry::TraceScope trace(job.deferred.trace());
  http::Response response = answer(job.deferred.request(), std::move(job.match));
  std::move(job.deferred).send(std::move(response));
}

// One thread for many requests saves each of them four switches of thread.
void Dispatcher::answer_together(std::span<Job> jobs) {
  std::vector<Result<account::Actor>> actors;
  std::vector<Call> calls;
  actors.reserve(jobs.size());      // The calls refer to them.
  telemetry::TraceContext sampled;  // The shared work appears in the first trace that is sampled.
  for (Job& job : jobs) {
    const http::Request& request = job.deferred.request();
    const auto& actor = actors.emplace_back(caller_of(request, *job.match.route));
    if (actor) calls.push_back({request, *actor, std::move(job.match.captures)});
    if (sampled.tracer == nullptr) sampled = job.deferred.trace();
  }
  const telemetry::TraceScope shared(sampled);
  std::vector<Result<http::Response>> results = jobs.front().match.route->handle_all(calls);

  std::vector<http::Deferred::Answer> answers;
  answers.reserve(jobs.size());
  for (auto result = results.begin(); Job & job : jobs) {
    const Result<account::Actor>& actor = actors[answers.size()];
    const telemetry::TraceScope trace(job.deferred.trace());
    http::Response response =
        respond(job.deferred.request(), *job.match.route, [&]() -> Result<http::Response> {
          if (!actor) return actor.error();
          return std::move(*result++);
        });
    answers.push_back({std::move(job.deferred), http::share(std::move(response))});
  }
  http::Deferred::send_all(answers);
}

http::Response Dispatcher::answer(const http::Request& request, Router::Match match) {
  return respond(request, *match.route, [&]() -> Result<http::Response> {
    const account::Actor actor = TRY(caller_of(request, *match.route));
    return match.route->handle({request, actor, std::move(match.captures)});
  });
}

http::Response Dispatcher::respond(const http::Request& request, const Route& route,
                                   const std::function<Result<http::Response>()>& work) {
  std::string id = id_prefix_ + std::to_string(++requests_);
  const log::RequestScope scope(id);
  telemetry::Span span("handler");
  span.set("tinyhop.request_id", id);
  const std::string_view pattern = route.pattern;
  const Tick start = ports_.clock.tick();

  http::Response response;
  try {
    Result<http::Response> result = work();
    response = result ? std::move(*result) : ports_.refusals.of(request, result.error());
  } catch (const std::exception& exception) {
    ports_.log.error("a handler failed", {{"route", pattern}, {"cause", exception.what()}});
    response = ports_.refusals.of(
        request, {Fault::internal, "something went wrong; the log has it under " + id});
  }
  ports_.log.debug("request", {{"method", http::name_of(request.method)},
                               {"route", pattern},
                               {"status", response.status},
                               {"ms", (ports_.clock.tick() - start).count()}});
  response.headers.emplace_back("X-Request-Id", std::move(id));
  cors_.annotate(request, response);
  return response;
}

Result<account::Actor> Dispatcher::caller_of(const http::Request& request, const Route& route) {
  account::Actor actor = TRY(admit(request, route));
  actor.address = ports_.proxies.client_of(request);
  if (actor.is_user()) TRY(ports_.limits.request(actor));
  return actor;
}

Result<account::Actor> Dispatcher::admit(const http::Request& request, const Route& route) {
  if (route.access == Access::open) return account::Actor();
  account::Actor actor = TRY(identify(request, route));
  TRY(check_access(actor, route.access, request.method));
  return actor;
}

Result<account::Actor> Dispatcher::identify(const http::Request& request, const Route& route) {
  const std::string_view authorization = request.header("Authorization");
  if (!authorization.empty()) return ports_.gate.authenticate(TRY(bearer_of(authorization)));

  const std::string_view session = ports_.cookie.token_in(request);
  Result<account::Actor> actor = no_credential();
  if (!session.empty() && !only_reads(request.method)) {
    TRY(route.sender == Sender::form ? ports_.cookie.check_origin(request)
                                     : ports_.cookie.check_own_script(request));
    return ports_.gate.authenticate(session);
  }
  if (!session.empty() && ports_.cookie.check_origin(request)) {
    actor = ports_.gate.authenticate(session);
  }
  // A browser sends its cookie unasked, so a stale one must not close what is open to anyone.
  if (route.access == Access::anyone && actor.is(Fault::unauthenticated)) return account::Actor();
  return actor;
}

}  // namespace tinyhop::api
