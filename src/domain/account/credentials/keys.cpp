#include "domain/account/credentials/keys.hpp"

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::account {
namespace {

// 238 bits, of which the hint shows 24. That is past guessing, so a fast hash protects the key.
constexpr std::size_t key_digits = 40;
constexpr std::size_t hint_digits = 4;

std::string describe(const ApiKey& key) {
  return key.hint + (key.read_only ? " read-only" : " read-write") +
         (key.name.empty() ? "" : ": " + key.name);
}

}  // namespace

Result<IssuedKey> Keys::create(const Actor& actor, std::string_view user, std::string_view name,
                               bool read_only) {
  TRY(refuse_api_key(actor, "create keys"));
  name = ascii::trim(name);
  if (!utf8::is_printable(name) || utf8::length(name) > max_name_length) {
    return Error{Fault::invalid,
                 "must be at most " + std::to_string(max_name_length) + " printable characters",
                 "name"};
  }
  const Account owner = TRY(holder(actor, user));
  std::string secret = std::string(ApiKey::prefix) + random_.base62(key_digits);
  const ApiKey key{.user = owner.id,
                   .name = std::string(name),
                   .hint = secret.substr(0, ApiKey::prefix.size() + hint_digits),
                   .read_only = read_only,
                   .created_at = clock_.now()};
  const auto audit = AuditEntry::of(actor, key.created_at, "key.create", owner.name, describe(key));
  ApiKey stored = TRY(keys_.insert(key, hasher_.sha256(secret), audit));
  return IssuedKey{std::move(stored), std::move(secret)};
}

Result<std::vector<ApiKey>> Keys::list(const Actor& actor, std::string_view user) {
  return keys_.keys_of(TRY(holder(actor, user)).id);
}

Result<void> Keys::revoke(const Actor& actor, std::string_view user, std::int64_t id) {
  const Account owner = TRY(holder(actor, user));
  const std::vector<ApiKey> keys = TRY(keys_.keys_of(owner.id));
  const auto key = std::ranges::find(keys, id, &ApiKey::id);
  if (key == keys.end()) return Error{Fault::not_found, owner.name + " has no key with that id"};
  if (id != actor.key_id && !actor.spans_owners) TRY(refuse_api_key(actor, "revoke other keys"));
  return keys_.remove(
      *key, AuditEntry::of(actor, clock_.now(), "key.revoke", owner.name, describe(*key)));
}

Result<Account> Keys::holder(const Actor& actor, std::string_view user) {
  Account account = TRY(accounts_.named(Kind::user, user));
  if (!actor.acts_for(account.id)) return no_such("user", user);
  return account;
}

}  // namespace tinyhop::account
