#include "infra/http/pages/door.hpp"

#include "infra/http/api/fields.hpp"
#include "infra/http/api/replies.hpp"

namespace tinyhop::pages {
namespace {

bool has_sent_form(const http::Request& request) {
  return request.method == http::Method::post;
}

Result<std::string> password_in(const http::Request& request) {
  const api::Fields fields = TRY(api::Fields::of_body(request, {"password"}));
  return TRY(fields.text("password")).value_or("");
}

// Browsers apply `form-action` to every redirect that follows a form, and the target's are unknown.
void let_form_lead_anywhere(http::Response& page) {
  constexpr std::string_view directive = "form-action 'self'; ";
  for (auto& [name, value] : page.headers) {
    if (name == "Content-Security-Policy") value.erase(value.find(directive), directive.size());
  }
}

}  // namespace

void Door::receive(http::Deferred deferred, link::RoutePtr route) {
  const bool is_slow =
      link::Doorkeeper::checks_password(route->options.terms(), has_sent_form(deferred.request()));
  const limit::Caller caller(ports_.proxies.client_of(deferred.request()));
  (is_slow ? passwords_ : visits_).push(caller, {std::move(deferred), std::move(route)});
}

void Door::measure(telemetry::Snapshot& snapshot) {
  for (Queue* queue : {&visits_, &passwords_}) {
    api::measure_queue(snapshot, "public", queue->name(), queue->usage());
  }
}

Door::Queue Door::make_queue(const system::QueueShape& shape) {
  return {shape,
          {std::bind_front(&Door::answer_each, this),
           std::bind_front(&api::Refusals::of, &ports_.refusals), ports_.log}};
}

void Door::answer_each(std::span<Visit> visits) const {
  for (auto& [deferred, route] : visits) {
    const http::Request& request = deferred.request();
    Result<http::Response> reply = answer(request, *route);
    if (!reply) reply = ports_.refusals.of(request, reply.error());
    std::move(deferred).send(std::move(*reply));
  }
}

Result<http::Response> Door::answer(const http::Request& request, const link::Route& route) const {
  const Instant now = ports_.clock.now();
  const link::Terms terms = route.options.terms();
  const visit::Hit hit = ports_.departures.hit_of(request, route, now);
  const std::string password = has_sent_form(request) ? TRY(password_in(request)) : "";
  const link::Knock knock{
      .is_person = !hit.is_probe && !visit::classify_agent(hit.user_agent).is_bot,
      .sent_form = has_sent_form(request),
      .password = password,
      .address = hit.address};

  const Result<link::Verdict> verdict = ports_.keeper.decide(route, knock);
  if (!verdict) {
    const bool can_try_again = verdict.is(Fault::forbidden) || verdict.is(Fault::rate_limited);
    if (can_try_again && api::wants_page(request)) return form(terms, &verdict.error());
    return verdict.error();
  }
  switch (*verdict) {
    case link::Verdict::ask: return form(terms, nullptr);
    case link::Verdict::let_in: return ports_.departures.send_on(request, route, now).response();
    case link::Verdict::used_up: break;
  }
  if (terms.fallback.empty()) return Error{Fault::gone, "this link has been used up"};
  return ports_.departures.to_fallback(request, route, now).response();
}

http::Response Door::form(const link::Terms& terms, const Error* refusal) const {
  Values values{{"locked", flag(!terms.password_hash.empty())},
                {"limited", flag(terms.max_visits.has_value())},
                {"once", flag(terms.max_visits == 1)}};
  if (refusal != nullptr && refusal->fault == Fault::rate_limited) {
    const auto wait = std::chrono::ceil<std::chrono::minutes>(refusal->retry_after);
    values["minutes"] = std::to_string(wait.count());
  }
  http::Response page = refusal != nullptr
                            ? ports_.site.refused_form("door", std::move(values), *refusal)
                            : ports_.site.page(200, "door", std::move(values));
  let_form_lead_anywhere(page);
  return page;
}

}  // namespace tinyhop::pages
