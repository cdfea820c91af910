#include "domain/account/credentials/manage_tokens.hpp"

#include <utility>

#include "domain/base/ascii.hpp"

namespace tinyhop::account {

std::string ManageTokens::issue(LinkId link) const {
  const std::string id = std::to_string(std::to_underlying(link));
  const auto next = later_secrets_.upper_bound(link);
  const std::string& secret =
      next == later_secrets_.begin() ? first_secret_ : std::prev(next)->second;
  return std::string(prefix) + id + '_' + hasher_.hmac(secret, id).hex().substr(0, 40);
}

std::optional<LinkId> ManageTokens::verify(std::string_view token) const {
  if (!token.starts_with(prefix)) return std::nullopt;
  std::string_view rest = token.substr(prefix.size());
  const auto id = ascii::to_integer<std::int64_t>(ascii::take_until(rest, '_'));
  if (!id || !hasher_.equal(token, issue(LinkId{*id}))) return std::nullopt;
  return LinkId{*id};
}

}  // namespace tinyhop::account
