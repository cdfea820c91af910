#include "domain/account/credentials/setup.hpp"

namespace tinyhop::account {

Setup::Setup(SetupRepo& repo, const PasswordHasher& passwords, const Hasher& hasher,
             const Clock& clock, std::string_view secret)
    : repo_(repo),
      passwords_(passwords),
      hasher_(hasher),
      clock_(clock),
      token_("ths_" + hasher.hmac(secret, "setup").hex().substr(0, 32)) {}

Result<std::optional<std::string>> Setup::link(const std::string& base_url) const {
  if (!TRY(repo_.is_open())) return std::nullopt;
  return base_url + "/_/setup#" + token_;
}

Result<void> Setup::check(std::string_view token) const {
  if (!TRY(repo_.is_open())) return setup_is_over();
  if (hasher_.equal(token, token_)) return {};
  return Error{Fault::forbidden, "is wrong; open the whole link from the server's log", "token"};
}

Result<Account> Setup::complete(std::string_view token, const Name& name,
                                const Password& password) const {
  TRY(check(token));
  Account admin{.name = name.text(), .is_admin = true, .created_at = clock_.now()};
  admin.password_hash = TRY(passwords_.hash(password.text()));
  return repo_.insert_first_admin(
      admin, {admin.created_at, admin.name, "user.add", admin.name, "admin, by set-up link"});
}

}  // namespace tinyhop::account
