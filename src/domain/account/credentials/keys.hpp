#pragma once

#include "domain/account/account_repo.hpp"
#include "domain/account/credentials/key_repo.hpp"

namespace tinyhop::account {

struct IssuedKey {
  ApiKey key;
  std::string secret;  // Known only now: the store keeps its hash.
};

// A user's API keys, for that user or an admin. A key can make no key, and revoke only itself.
// Safe from any thread.
class Keys {
 public:
  static constexpr std::size_t max_name_length = 64;

  Keys(KeyRepo& keys, AccountRepo& accounts, Random& random, const Hasher& hasher,
       const Clock& clock)
      : keys_(keys), accounts_(accounts), random_(random), hasher_(hasher), clock_(clock) {}

  Result<IssuedKey> create(const Actor& actor, std::string_view user, std::string_view name,
                           bool read_only);
  Result<std::vector<ApiKey>> list(const Actor& actor, std::string_view user);
  Result<void> revoke(const Actor& actor, std::string_view user, std::int64_t id);

 private:
  Result<Account> holder(const Actor& actor, std::string_view user);

  KeyRepo& keys_;
  AccountRepo& accounts_;
  Random& random_;
  const Hasher& hasher_;
  const Clock& clock_;
};

}  // namespace tinyhop::account
