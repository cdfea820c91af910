#include "infra/http/redirect/guard_page.hpp"

#include "infra/http/routing/replies.hpp"
#include "infra/http/routing/request_fields.hpp"

namespace tinyhop::http {
namespace {

bool has_sent_form(const Request& request) {
  return request.method == Method::post;
}

Result<std::string> password_in(const Request& request) {
  const Fields fields = TRY(body_fields(request, {"password"}));
  return TRY(fields.text("password")).value_or("");
}

// Browsers apply `form-action` to every redirect that follows a form, and the target's are unknown.
void let_form_lead_anywhere(Response& page) {
  constexpr std::string_view directive = "form-action 'self'; ";
  for (auto& [name, value] : page.headers) {
    if (name == "Content-Security-Policy") value.erase(value.find(directive), directive.size());
  }
}

}  // namespace

void GuardPage::receive(Visit visit) {
  const Request& request = visit.deferred.request();
  const bool is_slow =
      redirect::LinkGuard::checks_password(visit.challenge, has_sent_form(request));
  const limit::Caller caller(ports_.proxies.client_of(request));
  (is_slow ? passwords_ : visits_).push(caller, std::move(visit));
}

void GuardPage::measure(telemetry::Snapshot& snapshot) {
  for (Queue* queue : {&visits_, &passwords_}) {
    measure_queue(snapshot, "public", queue->name(), queue->usage());
  }
}

GuardPage::Queue GuardPage::make_queue(const system::QueueShape& shape) {
  return {shape,
          {std::bind_front(&GuardPage::answer_each, this),
           std::bind_front(&Refusals::of, &ports_.refusals), ports_.log}};
}

void GuardPage::answer_each(std::span<Visit> visits) const {
  for (Visit& visit : visits) {
    Result<Response> reply = answer(visit);
    if (!reply) reply = ports_.refusals.of(visit.deferred.request(), reply.error());
    std::move(visit.deferred).send(std::move(*reply));
  }
}

Result<Response> GuardPage::answer(const Visit& visit) const {
  const auto& [deferred, entry, challenge, at] = visit;
  const Request& request = deferred.request();
  const visit::Hit hit = ports_.redirector.hit_of(request, *entry, at);
  const std::string password = has_sent_form(request) ? TRY(password_in(request)) : "";
  const redirect::GuardAttempt attempt{
      .is_person = !hit.is_probe && !visit::classify_agent(hit.user_agent).is_bot,
      .sent_form = has_sent_form(request),
      .password = password,
      .address = hit.address};

  const Result<redirect::Admission> admission = ports_.guard.check(entry->link, challenge, attempt);
  if (!admission) {
    const bool can_try_again = admission.is(Fault::forbidden) || admission.is(Fault::rate_limited);
    if (can_try_again && wants_page(request)) return form(challenge, &admission.error());
    return admission.error();
  }
  const redirect::Decision decision =
      ports_.redirector.follow(request, entry.get(), at, *admission);
  if (const auto* refusal = std::get_if<redirect::Refusal>(&decision)) return error_of(*refusal);
  const auto* redirect = std::get_if<redirect::Redirect>(&decision);
  return redirect != nullptr ? response_for(*redirect) : form(challenge, nullptr);
}

Response GuardPage::form(const redirect::Challenge& challenge, const Error* refusal) const {
  pages::Values values{{"locked", pages::flag(!challenge.password_hash.empty())},
                       {"limited", pages::flag(challenge.max_visits.has_value())},
                       {"once", pages::flag(challenge.max_visits == 1)}};
  if (refusal != nullptr && refusal->fault == Fault::rate_limited) {
    const auto wait = std::chrono::ceil<std::chrono::minutes>(refusal->retry_after);
    values["minutes"] = std::to_string(wait.count());
  }
  Response page = refusal != nullptr
                      ? ports_.site.refused_form("guard", std::move(values), *refusal)
                      : ports_.site.page(200, "guard", std::move(values));
  let_form_lead_anywhere(page);
  return page;
}

}  // namespace tinyhop::http
