#include "domain/account/credentials/sign_in.hpp"

namespace tinyhop::account {

Result<Account> SignIn::user(const IpAddress& address, std::string_view name,
                             std::string_view password) const {
  auto proven = TRY(prove(address, name, password));
  if (!proven) return Error{Fault::unauthenticated, "the user name or the password is wrong"};
  return std::move(*proven);
}

Result<SignedToken> SignIn::token(const IpAddress& address, std::string_view name,
                                  std::string_view password) const {
  return authenticator_.token_for(TRY(user(address, name, password)));
}

Result<void> SignIn::change_password(const Actor& actor, std::string_view current,
                                     const Password& wanted) const {
  TRY(refuse_api_key(actor, "change the password"));
  const auto user = TRY(prove(actor.address, actor.name, current));
  if (!user) return Error{Fault::forbidden, "is wrong", "current_password"};
  const std::string hash = TRY(passwords_.hash(wanted.text()));
  return accounts_.set_password(*user, hash,
                                AuditEntry::of(actor, clock_.now(), "user.password", user->name));
}

Result<std::optional<Account>> SignIn::prove(const IpAddress& address, std::string_view name,
                                             std::string_view password) const {
  // That nobody has an impossible name is no secret.
  const auto parsed = Name::parse(name);
  if (!parsed) return std::nullopt;

  TRY(limits_.sign_in(address, parsed->text()));
  auto user = TRY(accounts_.find(*parsed));
  if (!user || user->password_hash.empty()) {
    TRY(passwords_.hash(password));  // Takes as long as the check would have.
    return std::nullopt;
  }
  if (!passwords_.matches(user->password_hash, password)) return std::nullopt;
  limits_.sign_in_succeeded(address, parsed->text());
  return user;
}

}  // namespace tinyhop::account
