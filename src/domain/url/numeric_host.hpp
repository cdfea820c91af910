#pragma once

#include <optional>
#include <string>
#include <string_view>

// Hosts that are IP addresses. Browsers take many more spellings than inet_pton does, and a ban has
// to hold for all of them. The rules are the WHATWG URL Standard's. A `host` here is in lower
// case, without trailing dots.
namespace tinyhop::url {

// Whether a browser reads `host` as an IPv4 address or not at all.
bool ends_in_number(std::string_view host);

// The dotted-decimal form of `host`: `0x7f.1` gives `127.0.0.1`.
std::optional<std::string> canonical_ipv4(std::string_view host);

// The shortest form of `address`, which has no brackets, in brackets. An IPv4-mapped address gives
// dotted decimal instead, since it reaches the same machine.
std::optional<std::string> canonical_ipv6(std::string_view address);

}  // namespace tinyhop::url
