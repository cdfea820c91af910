#include "domain/account/account.hpp"

#include "domain/base/ascii.hpp"

namespace tinyhop::account {

Result<Name> Name::parse(std::string_view text) {
  text = ascii::trim(text);  // A phone's keyboard adds a space to a word that it completes.
  const auto fits_inside = [](char c) {
    return ascii::is_alphanumeric(c) || c == '-' || c == '_' || c == '.';
  };
  if (text.empty() || text.size() > max_length || !std::ranges::all_of(text, fits_inside) ||
      !ascii::is_alphanumeric(text.front()) || !ascii::is_alphanumeric(text.back())) {
    return Error{Fault::invalid, "must be 1 to " + std::to_string(max_length) +
                                     " ASCII letters and digits, with - _ or . only inside"};
  }
  return Name(ascii::lower(text));
}

std::string noun_of(Kind kind) {
  return kind == Kind::team ? "team" : "user";
}

Account Account::amended(const AccountPatch& patch) const {
  Account after = *this;
  after.is_admin = patch.admin.value_or(is_admin);
  after.locked = patch.locked.value_or(locked);
  after.suspended = patch.suspended.value_or(suspended);
  if (is_active() && !after.is_active()) ++after.token_epoch;
  return after;
}

Result<void> require_admin(const Actor& actor) {
  if (actor.spans_owners) return {};
  return Error{Fault::forbidden, "only an admin may do this"};
}

Result<void> refuse_api_key(const Actor& actor, std::string_view deed) {
  if (actor.key_id == 0) return {};
  return Error{Fault::forbidden,
               "an API key cannot " + std::string(deed) + "; sign in with the password"};
}

}  // namespace tinyhop::account
