#include "infra/json/accounts.hpp"

#include "infra/json/values.hpp"

namespace tinyhop::json {

boost::json::object of_account(const account::Account& account) {
  boost::json::object json;
  json["name"] = account.name;
  if (account.kind == account::Kind::user) {
    json["admin"] = account.is_admin;
    json["has_password"] = !account.password_hash.empty();
    json["locked"] = account.locked;
  }
  json["suspended"] = account.suspended;
  json["created_at"] = time_or_null(account.created_at);
  return json;
}

boost::json::object of_team(const account::Team& team) {
  boost::json::object json = of_account(team.account);
  json["members"] = array_of(team.members, std::identity());
  return json;
}

boost::json::object of_key(const account::ApiKey& key) {
  boost::json::object json;
  json["id"] = key.id;
  json["name"] = text_or_null(key.name);
  json["hint"] = key.hint;
  json["read_only"] = key.read_only;
  json["created_at"] = time_or_null(key.created_at);
  return json;
}

}  // namespace tinyhop::json
