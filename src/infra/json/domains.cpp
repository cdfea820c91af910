#include "infra/json/domains.hpp"

#include "infra/json/values.hpp"

namespace tinyhop::json {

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

}  // namespace tinyhop::json
