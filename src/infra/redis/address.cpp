#include "infra/redis/address.hpp"

#include "domain/base/percent.hpp"

namespace tinyhop::redis {

std::optional<Address> Address::parse(std::string_view url) {
  constexpr std::string_view scheme = "redis://";
  if (!url.starts_with(scheme)) return std::nullopt;
  url.remove_prefix(scheme.size());

  Address address;
  if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
    std::string_view credentials = url.substr(0, at);
    address.user = percent::decode(ascii::take_until(credentials, ':'));
    address.password = percent::decode(credentials);
    if (address.password.empty()) return std::nullopt;
    url.remove_prefix(at + 1);
  }

  std::string_view host = ascii::take_until(url, '/');
  if (const std::size_t colon = host.rfind(':');
      colon != std::string_view::npos && !host.ends_with(']')) {
    address.port = ascii::to_integer<std::uint16_t>(host.substr(colon + 1)).value_or(0);
    host = host.substr(0, colon);
  }
  const bool is_v6 = host.starts_with('[') && host.ends_with(']');
  address.host = is_v6 ? host.substr(1, host.size() - 2) : host;
  const bool is_plain = std::ranges::all_of(address.host, [&](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_' || (is_v6 && c == ':');
  });

  const auto database = ascii::to_integer<unsigned>(url.empty() ? "0" : url);
  if (address.host.empty() || !is_plain || address.port == 0 || !database) return std::nullopt;
  address.database = *database;
  return address;
}

}  // namespace tinyhop::redis
