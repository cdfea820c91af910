#include "domain/link/fields/link_passwords.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::link {

Result<PasswordHash> LinkPasswords::hash(std::string_view password) const {
  constexpr std::size_t longest = account::Password::max_length;
  if (!utf8::is_printable(password) || utf8::length(password) > longest) {
    return Error{Fault::invalid, "must be at most " + std::to_string(longest) +
                                     " characters, none of them a control character"};
  }
  std::string hashed = TRY(hasher_.hash(password));
  return PasswordHash{std::move(hashed)};
}

bool LinkPasswords::is_ours(const PasswordHash& hash) {
  constexpr std::string_view ours = "$argon2id$v=19$m=19456,t=2,p=1$";
  constexpr std::size_t longest = 127;
  const auto in_base64 = [](char c) {
    return ascii::is_alphanumeric(c) || c == '+' || c == '/' || c == '$';
  };
  const std::string_view text = hash.text;
  return text.starts_with(ours) && text.size() <= longest &&
         std::ranges::all_of(text.substr(ours.size()), in_base64);
}

}  // namespace tinyhop::link
