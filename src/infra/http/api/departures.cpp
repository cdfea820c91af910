#include "infra/http/api/departures.hpp"

#include <random>

#include "domain/link/query.hpp"

namespace tinyhop::api {
namespace {

// After a form, a browser must not take the form on to the target. A link that is open to all and
// has 307 or 308 is there to pass on what is posted to it.
int status_for(const http::Request& request, const link::Terms& terms) {
  constexpr int see_other = 303;
  const bool keeps_method = terms.redirect_status >= 307 && !terms.is_guarded();
  return request.method == http::Method::post && !keeps_method ? see_other : terms.redirect_status;
}

}  // namespace

http::Response Redirect::response() const {
  http::Response response{.status = status};
  response.headers.reserve(2);
  response.headers.emplace_back("Location", location);
  response.headers.emplace_back("Cache-Control", "no-store");
  return response;
}

visit::Hit Departures::hit_of(const http::Request& request, const link::Route& route,
                              Instant now) const {
  visit::Hit hit{.link = route.link,
                 .owner = route.owner,
                 .at = now,
                 .is_probe = request.method == http::Method::head,
                 .from_qr = link::has_parameter(request.query, link::qr_parameter),
                 .address = ports_.proxies.client_of(request)};
  for (const http::Header& header : request.headers) {
    const auto is = [&](std::string_view name) {
      return ascii::equal_ignoring_case(header.name, name);
    };
    if (is("User-Agent")) {
      hit.user_agent = header.value;
    } else if (is("Referer")) {
      hit.referrer = header.value;
    } else if (is("Accept-Language")) {
      hit.accept_language = header.value;
    } else if (is("Sec-Purpose") || is("Purpose") || is("X-Purpose") || is("X-Moz")) {
      hit.is_probe |= header.value.starts_with("prefetch") || header.value.starts_with("preview");
    }
  }
  if (!country_header_.empty() && ports_.proxies.includes(request.peer)) {
    hit.country = request.header(country_header_);
  }
  return hit;
}

Redirect Departures::send_on(const http::Request& request, const link::Route& route,
                             Instant now) const {
  if (route.options.is_plain()) {
    count(request, hit_of(request, route, now));
    return {status_for(request, {}), route.target.url()};
  }
  const link::Terms terms = route.options.terms();
  if (falls_back(route, terms, now)) return to_fallback(request, route, now);

  visit::Hit hit = hit_of(request, route, now);
  const auto [url, variant] = choose(route, terms, hit, request.query);
  hit.variant = variant;
  count(request, hit);
  if (!terms.forward_query || request.query.empty()) return {status_for(request, terms), url};
  thread_local std::string location;  // Kept for its memory.
  link::forward_query(location, url, request.query);
  return {status_for(request, terms), location};
}

// Never with the link's own status: an ended link can be revived, so this is not permanent.
Redirect Departures::to_fallback(const http::Request& request, const link::Route& route,
                                 Instant now) const {
  visit::Hit hit = hit_of(request, route, now);
  hit.variant = link::fallback_variant;
  count(request, hit);
  return {status_for(request, {}), route.options.terms().fallback};
}

// A proxy that gave up on another instance cannot know whether that one counts the click.
void Departures::count(const http::Request& request, const visit::Hit& hit) const {
  if (ports_.proxies.includes(request.peer) && !request.header("Tinyhop-Repeat").empty()) return;
  ports_.visits.record(hit);
}

link::Destination Departures::choose(const link::Route& route, const link::Terms& terms,
                                     const visit::Hit& hit, std::string_view query) const {
  thread_local std::mt19937 lots(static_cast<std::uint32_t>(ports_.random.number()));
  thread_local visit::VisitorLookup recognizer;
  link::Visitor visitor{.accept_language = hit.accept_language, .query = query, .at = hit.at};
  if (!terms.packed_variants.empty()) visitor.lot = static_cast<std::uint32_t>(lots());
  std::optional<visit::CountryCode> country;
  if (!terms.packed_rules.empty()) {
    const visit::Agent& agent = recognizer.agent_of(hit);
    visitor.device = agent.device;
    visitor.system = agent.system;
    country = recognizer.country_of(hit, ports_.countries);
    if (country) visitor.country = {country->data(), country->size()};
  }
  return terms.destination_for(visitor, route.target);
}

}  // namespace tinyhop::api
