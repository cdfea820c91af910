#include <ranges>
#include <set>

#include "domain/base/overloaded.hpp"
#include "domain/base/percent.hpp"
#include "domain/link/destinations.hpp"
#include "domain/link/link.hpp"
#include "domain/url/code.hpp"
#include "infra/http/pages/visitor_routes.hpp"
#include "infra/http/routing/request_fields.hpp"

namespace tinyhop::http::pages {
namespace {

std::string domain_asked(const Preview& preview, const Call& call) {
  return std::string(preview.domains.serving(call.request.header("Host")).key());
}

// The host is shown apart and in its ASCII form, so that a look-alike cannot pass for another.
Values target_values(const Preview& preview, const url::Target& target) {
  return {{"target", target.url()}, {"host", preview.targets.host_of(target)}};
}

// The other hosts are named, or rules and variants would let a link show one site and lead to
// another.
Values open_link_values(const Preview& preview, const redirect::Entry& entry) {
  auto destinations = link::destinations_of(entry.target, entry.options.unpack());
  std::erase_if(destinations, [](const link::Destination& destination) {
    return !destination.in_use || destination.kind == link::Destination::Kind::fallback;
  });
  std::set<std::string> hosts;
  for (const link::Destination& other : destinations | std::views::drop(1)) {
    const std::string host = preview.targets.host_of(other.url);
    hosts.insert(host.empty() ? other.url.url() : host);
  }
  Values values = target_values(preview, destinations.at(0).url);
  values["other_hosts"] = ascii::join(hosts, ", ");
  return values;
}

// A guarded link has a page without its target, so that it can still be reported. If a plain visit
// would use up one of its few, the page opens it by a form, for which a double tap is harmless.
Values guarded_link_values(const redirect::Challenge& challenge) {
  const bool has_own_page = challenge.confirm || !challenge.password_hash.empty();
  return {{"limited", flag(!has_own_page)}, {"once", flag(challenge.max_visits == 1)}};
}

Result<Values> link_values(const Preview& preview, const link::LinkKey& key) {
  const redirect::EntryPtr entry = TRY(preview.resolver.find({key.code(), key.domain()}));
  const Overloaded describe{
      [&](const redirect::Redirect& to) -> Result<Values> {
        if (to.kind == redirect::Redirect::Kind::target) return open_link_values(preview, *entry);
        Values values = target_values(preview, url::Target::trusted(std::string(to.location)));
        values["has_ended"] = flag(true);
        return values;
      },
      [](const redirect::Challenge& challenge) -> Result<Values> {
        return guarded_link_values(challenge);
      },
      [](redirect::Refusal refusal) -> Result<Values> { return error_of(refusal); }};
  return std::visit(describe, TRY(preview.guard.foresee(entry.get(), preview.clock.now())));
}

Result<Values> preview_values(const Preview& preview, const Call& call) {
  TRY(preview.limits.lookup(call.actor.address));
  const link::LinkKey key(call.captures.at(0), domain_asked(preview, call));
  Values values = TRY(link_values(preview, key));
  values["short_url"] = link::short_url(preview.site.place().short_base, key);
  values["short_label"] = without_scheme(values["short_url"]);
  values[FormIds::field] = preview.form_ids.fresh();
  return values;
}

Response preview_page(const Preview& preview, Values values, const Error* refusal) {
  const bool opens_by_form = !values["limited"].empty();
  Response page = refusal != nullptr
                      ? preview.site.refused_form("preview", std::move(values), *refusal)
                      : preview.site.page(200, "preview", std::move(values));
  if (opens_by_form) let_forms_lead_anywhere(page);
  return page;
}

// An imported code may end in a plus sign, as `c++` does. Its printed URL then asks for the preview
// of a link that does not exist, and is sent on with that sign escaped.
Result<Response> visit_code_with_plus(const Preview& preview, const Call& call, Error otherwise) {
  const link::LinkKey key(call.captures.at(0) + '+', domain_asked(preview, call));
  if (!TRY(preview.resolver.find({key.code(), key.domain()}))) return otherwise;
  std::string location = preview.site.place().base + '/' + url::path_of_code(key.code());
  if (!call.request.query.empty()) {
    location += '?' + percent::encode(call.request.query, ascii::is_ascii);
  }
  return Response{.status = 307, .headers = {{"Location", std::move(location)}}};
}

Result<Response> show_preview(const Preview& preview, const Call& call) {
  Result<Values> found = preview_values(preview, call);
  if (found.is(Fault::not_found)) return visit_code_with_plus(preview, call, found.error());
  Values values = TRY(std::move(found));
  values["reported"] = flag(call.request.query == "reported");
  return preview_page(preview, std::move(values), nullptr);
}

// It ends in a redirect, so that a reload sends nothing.
Result<Response> report_from_form(const Preview& preview, const Call& call) {
  const Fields form = TRY(body_fields(call.request, {"reason", FormIds::field}));
  const std::string reason = TRY(form.text("reason")).value_or("");
  const auto form_digest = TRY(preview.form_ids.digest(form, reason));
  Values values = TRY(preview_values(preview, call));
  const Result<void> filed = preview.reports.submit(
      call.actor.address, call.captures.at(0), domain_asked(preview, call), reason, form_digest);
  if (filed) return Response{.status = 303, .headers = {{"Location", "?reported"}}};
  values["reason"] = reason;
  values["reporting"] = flag(true);
  values[FormIds::field] = TRY(form.text(FormIds::field)).value_or("");
  return preview_page(preview, std::move(values), &filed.error());
}

}  // namespace

Routes preview_routes(const Preview& preview) {
  return {{Method::get, "/{code...}+", Access::open, Lane::page,
           std::bind_front(show_preview, preview)},
          {Method::post, "/{code...}+", Access::open, Lane::quick,
           std::bind_front(report_from_form, preview)}};
}

}  // namespace tinyhop::http::pages
