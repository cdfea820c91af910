#include "infra/http/routing/trusted_proxies.hpp"

#include <arpa/inet.h>

#include <optional>
#include <ranges>

namespace tinyhop::http {
namespace {

std::optional<IpAddress> parse_address(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size()) return std::nullopt;
  text.copy(terminated.data(), text.size());
  IpAddress address{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}};
  if (inet_pton(AF_INET, terminated.data(), &address.bytes[12]) == 1 ||
      inet_pton(AF_INET6, terminated.data(), address.bytes.data()) == 1) {
    return address;
  }
  return std::nullopt;
}

// Some proxies write `203.0.113.9:50123` or `[2001:db8::1]:50123`.
std::string_view hop_without_port(std::string_view hop) {
  if (hop.starts_with('[')) return hop.substr(1, hop.find(']') - 1);
  return hop.find(':') == hop.rfind(':') ? hop.substr(0, hop.find(':')) : hop;
}

}  // namespace

Result<TrustedProxies> TrustedProxies::parse(std::span<const std::string> networks) {
  constexpr std::size_t all_bits = 128;
  TrustedProxies proxies;
  for (const std::string& network : networks) {
    std::string_view length = network;
    const std::optional<IpAddress> address = parse_address(ascii::take_until(length, '/'));
    const std::size_t width = !network.contains(':') ? 32 : all_bits;
    const auto bits = !network.contains('/') ? width : ascii::to_integer<std::size_t>(length);
    if (!address || !bits || *bits > width) {
      return Error{Fault::invalid,
                   '"' + network + "\" is no address or network, such as 10.0.0.0/8"};
    }
    proxies.networks_.push_back({*address, all_bits - width + *bits});
  }
  return proxies;
}

bool TrustedProxies::includes(const IpAddress& address) const {
  return std::ranges::any_of(networks_, [&](const Network& network) {
    const auto& own = network.address.bytes;
    const std::size_t whole = network.bits / 8;
    const std::size_t spare = 8 - network.bits % 8;
    return std::equal(own.begin(), own.begin() + whole, address.bytes.begin()) &&
           (spare == 8 || own.at(whole) >> spare == address.bytes.at(whole) >> spare);
  });
}

// Each proxy appends the peer that it saw, so only the entries at the end can be believed.
IpAddress TrustedProxies::client_of(const Request& request) const {
  IpAddress client = request.peer;
  if (!includes(client)) return client;
  for (const Header& header : std::views::reverse(request.headers)) {
    if (!ascii::equal_ignoring_case(header.name, "X-Forwarded-For")) continue;
    for (std::string_view hops = header.value; !hops.empty();) {
      const std::size_t last = hops.rfind(',') + 1;
      const std::optional<IpAddress> hop =
          parse_address(hop_without_port(ascii::trim(hops.substr(last))));
      if (!hop) return client;
      client = *hop;
      if (!includes(client)) return client;
      hops = hops.substr(0, last == 0 ? 0 : last - 1);
    }
  }
  return client;
}

}  // namespace tinyhop::http
