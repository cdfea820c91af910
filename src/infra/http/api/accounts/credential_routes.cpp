#include "infra/http/api/accounts/account_routes.hpp"
#include "infra/http/routing/replies.hpp"
#include "infra/http/routing/request_fields.hpp"
#include "infra/json/accounts.hpp"
#include "infra/json/values.hpp"

namespace tinyhop::http::api {
namespace {

Result<account::Password> password_in(const Fields& fields, const std::string& name) {
  return account::Password::parse(TRY(fields.required_text(name))).in(name);
}

Result<Response> issue_token(const account::SignIn& sign_in, const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"username", "password"}));
  const std::string name = TRY(fields.required_text("username"));
  const std::string password = TRY(fields.required_text("password"));
  const account::SignedToken token = TRY(sign_in.token(call.actor.address, name, password));
  return json_reply({{"token", token.token}, {"expires_at", json::time_or_null(token.expires_at)}});
}

Result<Response> show_me(account::AccountAdmin& account_admin, account::Teams& teams,
                         const ServiceFacts& facts, const Call& call) {
  const account::Actor& actor = call.actor;
  const auto own_teams = TRY(teams.list(actor));
  auto json = json::of_account(TRY(account_admin.get(actor, account::Kind::user, actor.name)));
  json["teams"] = json::array_of(own_teams, [](const account::Account& team) { return team.name; });
  json["read_only"] = actor.read_only;
  json["administration"] = nullptr;
  if (actor.is_admin) {
    json["administration"] = {{"here", facts.serves_admins}, {"address", facts.admin_address}};
  }
  json["has_countries"] = facts.has_countries;
  return json_reply(json);
}

Result<Response> change_password(const account::SignIn& sign_in, const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"current_password", "new_password"}));
  const std::string current = TRY(fields.required_text("current_password"));
  TRY(sign_in.change_password(call.actor, current, TRY(password_in(fields, "new_password"))));
  return no_content();
}

Result<Response> list_api_keys(account::Keys& keys, const Call& call) {
  const auto own = TRY(keys.list(call.actor, call.actor.name));
  return json_reply(boost::json::object{{"keys", json::array_of(own, json::of_key)}});
}

Result<Response> create_api_key(account::Keys& keys, const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"name", "read_only"}));
  const std::string name = TRY(fields.text("name")).value_or("");
  const bool read_only = TRY(fields.flag("read_only")).value_or(false);
  const account::IssuedKey issued = TRY(keys.create(call.actor, call.actor.name, name, read_only));
  auto json = json::of_key(issued.key);
  json["key"] = issued.secret;
  return json_reply(json, 201);
}

Result<Response> revoke_api_key(account::Keys& keys, const Call& call) {
  const std::int64_t id = ascii::to_integer<std::int64_t>(call.captures[0]).value_or(0);
  TRY(keys.revoke(call.actor, call.actor.name, id));
  return no_content();
}

Result<Response> check_ticket(account::Tickets& tickets,
                              Result<account::Ticket> (account::Tickets::*check)(std::string_view),
                              const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"token"}));
  const std::string token = TRY(fields.required_text("token"));
  TRY((tickets.*check)(token));
  return no_content();
}

Result<Response> redeem_invitation(account::Tickets& tickets, const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"token", "username", "password"}));
  const std::string token = TRY(fields.required_text("token"));
  const std::string username = TRY(fields.required_text("username"));
  const auto name = TRY(account::Name::parse(username).in("username"));
  const auto password = TRY(password_in(fields, "password"));
  return json_reply(json::of_account(TRY(tickets.redeem_invitation(token, name, password))), 201);
}

Result<Response> redeem_reset(account::Tickets& tickets, const Call& call) {
  const Fields fields = TRY(body_fields(call.request, {"token", "password"}));
  const std::string token = TRY(fields.required_text("token"));
  const std::string name = TRY(tickets.redeem_reset(token, TRY(password_in(fields, "password"))));
  return json_reply(boost::json::object{{"username", name}});
}

}  // namespace

Routes session_routes(const account::SignIn& sign_in, account::AccountAdmin& account_admin,
                      account::Teams& teams, const ServiceFacts& facts) {
  using enum Method;
  return {
      {post, "/api/v1/tokens", Access::open, Lane::password, std::bind_front(issue_token, sign_in)},
      {get, "/api/v1/me", Access::user, Lane::quick,
       std::bind_front(show_me, std::ref(account_admin), std::ref(teams), facts)},
  };
}

Routes credential_routes(const account::SignIn& sign_in, account::Keys& keys,
                         account::Tickets& tickets) {
  using enum Method;
  return {
      {put, "/api/v1/me/password", Access::user, Lane::password,
       std::bind_front(change_password, sign_in)},
      {get, "/api/v1/keys", Access::user, Lane::quick,
       std::bind_front(list_api_keys, std::ref(keys))},
      {post, "/api/v1/keys", Access::user, Lane::quick,
       std::bind_front(create_api_key, std::ref(keys))},
      {delete_, "/api/v1/keys/{id}", Access::user, Lane::quick,
       std::bind_front(revoke_api_key, std::ref(keys))},
      {post, "/api/v1/invitations/check", Access::open, Lane::quick,
       std::bind_front(check_ticket, std::ref(tickets), &account::Tickets::check_invitation)},
      {post, "/api/v1/invitations/redeem", Access::open, Lane::password,
       std::bind_front(redeem_invitation, std::ref(tickets))},
      {post, "/api/v1/resets/check", Access::open, Lane::quick,
       std::bind_front(check_ticket, std::ref(tickets), &account::Tickets::check_reset)},
      {post, "/api/v1/resets/redeem", Access::open, Lane::password,
       std::bind_front(redeem_reset, std::ref(tickets))},
  };
}

}  // namespace tinyhop::http::api
