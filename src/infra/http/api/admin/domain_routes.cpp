#include "infra/http/api/admin/domain_routes.hpp"

#include <limits>

#include "infra/http/routing/replies.hpp"
#include "infra/http/routing/request_fields.hpp"
#include "infra/json/domains.hpp"
#include "infra/json/values.hpp"

namespace tinyhop::http::api {
namespace {

Result<domains::DomainPatch> domain_patch_of(const Fields& fields) {
  domains::DomainPatch patch;
  if (fields.has("root_url")) patch.root_url = TRY(fields.text("root_url")).value_or("");
  if (fields.has("not_found_url")) {
    patch.not_found_url = TRY(fields.text("not_found_url")).value_or("");
  }
  patch.version = TRY(fields.integer("version", 0, std::numeric_limits<std::int64_t>::max()));
  return patch;
}

Result<Response> list_domains(const domains::Domains& domains, const std::string& base_url,
                              const Call& call) {
  TRY(query_fields(call.request, {}));
  domains::Domains::List list = *domains.all();
  std::ranges::stable_partition(list, &domains::Domain::is_default);
  boost::json::object json;
  json["domains"] =
      json::array_of(list, [&](const auto& one) { return json::of_domain(one, base_url); });
  return json_reply(std::move(json));
}

struct DomainHandlers {
  domains::DomainAdmin& admin;
  std::string base_url;

  Result<Response> add(const Call& call) const {
    const Fields fields = TRY(body_fields(call.request, {"name", "root_url", "not_found_url"}));
    const std::string name = TRY(fields.required_text("name"));
    const domains::DomainPatch patch = TRY(domain_patch_of(fields));
    return json_reply(json::of_domain(TRY(admin.add(call.actor, name, patch)), base_url), 201);
  }

  Result<Response> edit(const Call& call) const {
    const Fields fields = TRY(body_fields(call.request, {"root_url", "not_found_url", "version"}));
    const domains::DomainPatch patch = TRY(domain_patch_of(fields));
    const domains::Domain domain = TRY(admin.edit(call.actor, call.captures.at(0), patch));
    return json_reply(json::of_domain(domain, base_url));
  }

  Result<Response> remove(const Call& call) const {
    TRY(admin.remove(call.actor, call.captures.at(0)));
    return no_content();
  }
};

}  // namespace

Routes domain_routes(const domains::Domains& domains, const std::string& base_url) {
  return {{Method::get, "/api/v1/domains", Access::user, Lane::quick,
           std::bind_front(list_domains, std::cref(domains), base_url)}};
}

Routes admin_domain_routes(const domains::Domains& domains, domains::DomainAdmin& admin,
                           const std::string& base_url) {
  using enum Method;
  const auto on = [&](auto handler) {
    return std::bind_front(handler, DomainHandlers{admin, base_url});
  };
  constexpr std::string_view all = "/api/v1/admin/domains";
  constexpr std::string_view one = "/api/v1/admin/domains/{name}";
  return {
      {get, all, Access::admin, Lane::quick,
       std::bind_front(list_domains, std::cref(domains), base_url)},
      {post, all, Access::admin, Lane::quick, on(&DomainHandlers::add)},
      {patch, one, Access::admin, Lane::quick, on(&DomainHandlers::edit)},
      {delete_, one, Access::admin, Lane::quick, on(&DomainHandlers::remove)},
  };
}

}  // namespace tinyhop::http::api
