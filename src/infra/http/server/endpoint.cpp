#include <arpa/inet.h>

#include <array>
#include <optional>

#include "domain/base/ascii.hpp"
#include "infra/http/server/server.hpp"

namespace tinyhop::http {
namespace {

// The one standard spelling of an address of that family.
std::optional<std::string> canonical_address(int family, std::string_view text) {
  in6_addr address{};
  std::array<char, INET6_ADDRSTRLEN> spelling{};
  if (text.contains('\0') || ::inet_pton(family, std::string(text).c_str(), &address) != 1) {
    return std::nullopt;
  }
  return ::inet_ntop(family, &address, spelling.data(), spelling.size());
}

}  // namespace

Result<Endpoint> Endpoint::parse(std::string_view text) {
  const auto colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) {
    return Error{Fault::invalid, "must be an address and a port, such as 127.0.0.1:8080"};
  }
  const auto port = ascii::to_integer<std::uint16_t>(text.substr(colon + 1));
  if (!port) return Error{Fault::invalid, "the port must be a number from 0 to 65535"};

  const std::string_view host = text.substr(0, colon);
  if (host == "localhost") return Endpoint{"127.0.0.1", *port};
  const auto address = host.starts_with('[') && host.ends_with(']')
                           ? canonical_address(AF_INET6, host.substr(1, host.size() - 2))
                           : canonical_address(AF_INET, host);
  if (!address) {
    return Error{Fault::invalid,
                 "the host must be localhost, an IPv4 address, or an IPv6 address in brackets"};
  }
  return Endpoint{*address, *port};
}

bool Endpoint::is_wildcard() const {
  return host == "0.0.0.0" || host == "::";
}

std::string Endpoint::to_string() const {
  const bool is_v6 = host.contains(':');
  return (is_v6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

}  // namespace tinyhop::http
