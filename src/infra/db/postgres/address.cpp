#include "infra/db/postgres/address.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "infra/db/connection.hpp"

namespace tinyhop::db::postgres {

Result<Address> Address::parse(std::string_view url, Role role) {
  // libpq's own message would quote the URL.
  const Error unreadable{Fault::invalid,
                         "is not a URL that libpq can read; check its options, and percent-encode "
                         "any @, / or % in the password"};
  Address address(url, role);
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(address.url_.c_str(), nullptr), PQconninfoFree);
  if (!options) return unreadable;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    const std::string_view key = option->keyword;
    const std::string_view value = option->val;
    if (key != "dbname" && key != "host") continue;
    // Here it is the tail of a password that was cut short.
    if (value.contains('@')) return unreadable;
    if (key == "dbname") address.database_ = value;
    if (key == "host") address.hosts_ = ascii::split(value, ',');
  }
  return address;
}

Handle Address::dial(const Host& host, Duration patience) const {
  const std::string seconds =
      std::to_string(std::chrono::ceil<std::chrono::seconds>(patience).count());
  // Of two values for one key the later wins, and an empty one counts for nothing.
  const std::vector<std::pair<const char*, const char*>> options{
      {"fallback_application_name", "tinyhop"},
      {"target_session_attrs", role_ == Role::primary ? "read-write" : "any"},
      {"keepalives_idle", "30"},
      {"dbname", url_.c_str()},
      {"connect_timeout", seconds.c_str()},
      {"client_encoding", "UTF8"},
      {"host", host.name.c_str()},
      {"hostaddr", host.ip.c_str()},
      {"port", host.port.c_str()},
      {nullptr, nullptr}};
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : options) {
    keys.push_back(key);
    values.push_back(value);
  }
  Handle handle(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1), PQfinish);
  if (PQstatus(handle.get()) != CONNECTION_OK) {
    throw Failure(Failure::Kind::unavailable, causes_in(PQerrorMessage(handle.get())));
  }
  return handle;
}

// libpq writes a line for each host, "connection to server at HOST failed: CAUSE", and indents its
// advice below.
std::string Address::causes_in(std::string_view message) const {
  constexpr std::string_view before_cause = " failed: ";
  std::vector<std::string> causes;
  while (!message.empty()) {
    std::string cause(ascii::take_until(message, '\n'));
    if (cause.empty() || cause.starts_with('\t')) continue;
    if (const auto at = cause.find(before_cause); at != std::string::npos) {
      cause.erase(0, at + before_cause.size());
    }
    for (const std::string& host : hosts_) {
      const std::string quoted = '"' + host + '"';
      if (const auto at = cause.find(quoted); at != std::string::npos) {
        cause.replace(at, quoted.size(), "(hidden)");
      }
    }
    if (!std::ranges::contains(causes, cause)) causes.push_back(std::move(cause));
  }
  return ascii::join(causes, "; ");
}

}  // namespace tinyhop::db::postgres
