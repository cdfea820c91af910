#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "app/commands/with_accounts.hpp"
#include "domain/base/ascii.hpp"
#include "infra/json/accounts.hpp"
#include "infra/json/values.hpp"
#include "infra/system/time_text.hpp"

namespace tinyhop::app {
namespace {

const Parameter key_holder{"USER", "The user whom the key acts as"};

Result<void> create_key(Accounts& accounts, const Invocation& call) {
  const auto issued = TRY(accounts.keys().create(account::Actor::command_line(), call.text("USER"),
                                                 call.text("--name"), call.has("--read-only")));
  fmt::print("{}\n", issued.secret);
  return {};
}

Result<void> list_keys(Accounts& accounts, const Invocation& call) {
  const auto keys = TRY(accounts.keys().list(account::Actor::command_line(), call.text("USER")));
  if (call.has(json_flag.name)) {
    const boost::json::object json{{"keys", json::array_of(keys, json::of_key)}};
    fmt::print("{}\n", boost::json::serialize(json));
    return {};
  }
  for (const account::ApiKey& key : keys) {
    fmt::print("{:<6}  {}...  {:10}  {}  {}\n", key.id, key.hint,
               key.read_only ? "read-only" : "read-write",
               system::to_rfc3339(std::chrono::floor<std::chrono::seconds>(key.created_at)),
               key.name);
  }
  return {};
}

Result<void> revoke_key(Accounts& accounts, const Invocation& call) {
  const auto id = ascii::to_integer<std::int64_t>(call.text("ID"));
  if (!id) return Error{Fault::invalid, "must be a number from `tinyhop key list`", "ID"};
  return accounts.keys().revoke(account::Actor::command_line(), call.text("USER"), *id);
}

}  // namespace

Commands key_commands() {
  return {
      {"key", "Manage API keys", {}, {}},
      {"key create",
       "Print a new API key; it is shown this once",
       {key_holder,
        {"--name", "What the key is for", "TEXT"},
        {"--read-only", "The key can change nothing"}},
       with_accounts(create_key)},
      {"key list", "List a user's keys", {key_holder, json_flag}, with_accounts(list_keys)},
      {"key revoke",
       "Revoke a key",
       {key_holder, {"ID", "The key's id, from `key list`"}},
       with_accounts(revoke_key)},
  };
}

}  // namespace tinyhop::app
