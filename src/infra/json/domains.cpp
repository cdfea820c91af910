#include "infra/json/domains.hpp"

#include <array>
#include <utility>

#include "domain/url/url_parts.hpp"
#include "infra/json/values.hpp"

namespace tinyhop::json {
namespace {

// The record that makes a domain lead where the default one does.
boost::json::value dns_record_of(const domains::Domain& domain, std::string_view base_url) {
  if (domain.is_default) return nullptr;
  std::string_view host = url::UrlParts::of(base_url).host;
  std::string_view type = host.find_first_not_of("0123456789.") == host.npos ? "A" : "CNAME";
  if (host.starts_with('[')) {
    type = "AAAA";
    host = host.substr(1, host.size() - 2);
  }
  return boost::json::object{{"type", type}, {"name", domain.name}, {"value", host}};
}

boost::json::object of_certificate(const certificate::State& state) {
  return {
      {"status", name_of(state.status)},
      {"expires_at", time_or_null(state.validity.transform([](auto time) { return time.until; }))},
      {"error", text_or_null(state.error)},
      {"next_attempt_at", time_or_null(state.next_attempt_at)}};
}

}  // namespace

boost::json::object of_domain(const domains::Domain& domain, std::string_view base_url) {
  const auto url_of = [](const std::optional<url::Target>& target) {
    return text_or_null(target ? target->url() : "");
  };
  return {{"name", domain.name},
          {"is_default", domain.is_default},
          {"base_url", domains::base_url_on(base_url, domain.key())},
          {"root_url", url_of(domain.root_url)},
          {"not_found_url", url_of(domain.not_found_url)},
          {"root_url_banned", domain.root_is_banned},
          {"not_found_url_banned", domain.not_found_is_banned},
          {"version", domain.version}};
}

boost::json::object of_domain_for_admin(const domains::Domain& domain, std::string_view base_url,
                                        const certificate::Source* certificates) {
  boost::json::object json = of_domain(domain, base_url);
  json["dns_record"] = dns_record_of(domain, base_url);
  json["certificate"] = nullptr;
  if (certificates != nullptr) json["certificate"] = of_certificate(certificates->state_of(domain));
  return json;
}

std::string_view name_of(certificate::State::Status status) {
  constexpr std::array<std::string_view, 5> names{"pending", "valid", "expired", "failed", "none"};
  return names.at(std::to_underlying(status));
}

}  // namespace tinyhop::json
