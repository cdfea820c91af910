#include "infra/http/api/link_json.hpp"

#include "domain/link/domains.hpp"
#include "domain/percent.hpp"
#include "infra/http/api/link_field_json.hpp"
#include "infra/http/api/replies.hpp"

namespace tinyhop::api {

Result<link::LinkKey> link_key(const Call& call, const Fields& fields) {
  const std::optional<std::string> domain = TRY(fields.text("domain"));
  return link::LinkKey(call.captures.at(0), ascii::lower(domain.value_or("")));
}

std::string short_url(std::string_view base_url, const link::LinkKey& key) {
  return link::base_url_on(base_url, key.domain()) + '/' +
         percent::encode(key.code(), ascii::is_ascii);
}

boost::json::object link_json(const link::Link& link, link::Status status,
                              std::string_view base_url, boost::json::storage_ptr memory) {
  boost::json::object json(25, std::move(memory));
  json["code"] = link.key.code();
  json["domain"] = text_or_null(link.key.domain());
  json["short_url"] = short_url(base_url, link.key);
  json["url"] = link.target.url();
  json["owner"] = text_or_null(link.owner.name);
  json["status"] = link::name_of(status);
  json["created_at"] = to_json(link.created_at);
  json["aliases"] = boost::json::array(link.aliases.begin(), link.aliases.end());
  json["clicks"] = link.clicks;
  json["last_visited_at"] = to_json(link.last_visited_at);
  json["visits_used"] = link.visits_used;
  add_link_fields(json, link);
  return json;
}

}  // namespace tinyhop::api
