#include <set>

#include "domain/base/percent.hpp"
#include "domain/link/link.hpp"
#include "domain/url/code.hpp"
#include "infra/http/pages/visitor_routes.hpp"
#include "infra/http/routing/request_fields.hpp"

namespace tinyhop::http::pages {
namespace {

std::string domain_asked(const Preview& preview, const Call& call) {
  return std::string(preview.domains.serving(call.request.header("Host")).key());
}

// Or rules and variants would let a link show one site and lead to another.
std::string other_hosts(const Preview& preview, const redirect::Entry& entry) {
  const link::Options options = entry.options.unpack();
  std::set<std::string> hosts;
  const auto add = [&](const url::Target& target) {
    const std::string host = preview.targets.host_of(target);
    hosts.insert(host.empty() ? target.url() : host);
  };
  for (const auto& rule : options.rules) add(rule.url);
  for (const auto& variant : options.variants) add(variant.url);
  return ascii::join(hosts, ", ");
}

// The host is shown apart and in its ASCII form, so that a look-alike cannot pass for another.
// A guarded link has a page without its target, so that it can still be reported.
Result<Values> preview_values(const Preview& preview, const Call& call) {
  TRY(preview.limits.lookup(call.actor.address));
  const link::LinkKey key(call.captures.at(0), domain_asked(preview, call));
  const std::string url = link::short_url(preview.site.place().short_base, key);
  Values values{{"short_url", url}, {"short_label", without_scheme(url)}};
  const Result<redirect::EntryPtr> revealed = preview.resolver.reveal({key.code(), key.domain()});
  if (revealed.is(Fault::forbidden)) return values;
  const redirect::EntryPtr entry = TRY(revealed);
  values["target"] = entry->target.url();
  values["host"] = preview.targets.host_of(entry->target);
  values["other_hosts"] = other_hosts(preview, *entry);
  return values;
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
  return preview.site.page(200, "preview", TRY(std::move(found)));
}

Result<Response> report_from_form(const Preview& preview, const Call& call) {
  const Fields form = TRY(body_fields(call.request, {"reason"}));
  const std::string reason = TRY(form.text("reason")).value_or("");
  Values values = TRY(preview_values(preview, call));
  const Result<void> filed = preview.reports.submit(call.actor.address, call.captures.at(0),
                                                    domain_asked(preview, call), reason);
  values["reason"] = reason;
  values[filed ? "reported" : "reporting"] = flag(true);
  return filed ? preview.site.page(200, "preview", std::move(values))
               : preview.site.refused_form("preview", std::move(values), filed.error());
}

}  // namespace

Routes preview_routes(const Preview& preview) {
  return {{Method::get, "/{code...}+", Access::open, Lane::page,
           std::bind_front(show_preview, preview)},
          {Method::post, "/{code...}+", Access::open, Lane::quick,
           std::bind_front(report_from_form, preview)}};
}

}  // namespace tinyhop::http::pages
