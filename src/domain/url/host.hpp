#pragma once

#include <string>
#include <string_view>

#include "domain/base/result.hpp"
#include "domain/url/unicode.hpp"

namespace tinyhop::url {

// The host of a URL, as a browser reads it.
struct Host {
  static constexpr std::size_t max_size = 253;  // DNS can look up nothing longer.

  std::string name;      // The one form in which hosts are compared: lower-case ASCII.
  std::string punycode;  // What to send in place of an international host; else empty.

  // `text` is a host as it stands in a web URL. Fails with `invalid` and the reason.
  static Result<Host> parse(std::string_view text, const Unicode& unicode);
};

// Checks the host of a scheme that browsers hand to another program, and so do not interpret.
Result<void> check_opaque_host(std::string_view text);

// Whether `text` reads as a host with no scheme before it: `example.org` does, `hello` does not.
bool looks_like_host(std::string_view text);

}  // namespace tinyhop::url
