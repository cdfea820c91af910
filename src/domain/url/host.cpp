#include "domain/url/host.hpp"

#include <algorithm>
#include <vector>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "domain/url/numeric_host.hpp"

namespace tinyhop::url {
namespace {

// Room for a host of the greatest size in four-byte characters, and for that percent-encoded.
// Converting a name takes quadratic time, so these are checked first.
constexpr std::size_t max_decoded_host_size = 4 * Host::max_size;
constexpr std::size_t max_written_host_size = 3 * max_decoded_host_size;

Error bad_host(std::string_view reason) {
  return {Fault::invalid, "has a host " + std::string(reason)};
}

Error host_too_long() {
  return bad_host("longer than " + std::to_string(Host::max_size) + " characters");
}

Error host_containing(char c) {
  return bad_host(c == ' ' ? "that contains a space" : std::string("that contains '") + c + "'");
}

bool is_forbidden_in_host(char c) {
  if (ascii::is_alphanumeric(c) || c == '.') return false;
  return std::string_view(" #/:<>?@[\\]^|").contains(c);
}

// Browsers take three more characters for the dot between labels.
std::string with_ascii_dots(std::string name) {
  for (const std::string_view dot : {"\u3002", "\uff0e", "\uff61"}) {
    for (auto at = name.find(dot); at != std::string::npos; at = name.find(dot, at)) {
      name.replace(at, dot.size(), ".");
    }
  }
  return name;
}

// Plain labels bypass the conversion, which is stricter with hyphens than browsers (`r3---sn`).
Result<std::string> to_punycode(const std::string& name, const Unicode& unicode) {
  const std::string dotted = with_ascii_dots(name);
  std::vector<std::string> labels = ascii::split(dotted, '.');
  for (std::string& label : labels) {
    if (utf8::is_ascii(label) && !label.starts_with("xn--")) continue;
    auto converted = unicode.label_to_ascii(label);
    if (!converted) return bad_host("that is not a valid international name");
    label = *std::move(converted);
  }
  if (dotted.ends_with('.')) labels.emplace_back();
  return ascii::join(labels, ".");
}

Result<std::string> read_bracketed(std::string_view text) {
  if (text.size() > max_written_host_size) return host_too_long();
  auto name = text.ends_with(']') ? canonical_ipv6(text.substr(1, text.size() - 2)) : std::nullopt;
  if (!name) return bad_host("that is not a valid IPv6 address");
  return *std::move(name);
}

// `name` is decoded, in lower case and in ASCII.
Result<std::string> read_name_or_ipv4(std::string name) {
  const auto forbidden =
      std::ranges::find_if(name, [](char c) { return c == '%' || is_forbidden_in_host(c); });
  if (forbidden != name.end()) return host_containing(*forbidden);

  name.erase(name.find_last_not_of('.') + 1);
  if (name.empty()) return Error{Fault::invalid, "must name a host"};
  if (ends_in_number(name)) {
    auto address = canonical_ipv4(name);
    if (!address) return bad_host("that ends in a number but is not a valid IPv4 address");
    return *std::move(address);
  }
  if (name.size() > Host::max_size) return host_too_long();
  return name;
}

}  // namespace

Result<Host> Host::parse(std::string_view text, const Unicode& unicode) {
  Host host;
  if (text.starts_with('[')) {
    host.name = TRY(read_bracketed(text));
    return host;
  }
  if (text.size() > max_written_host_size) return host_too_long();

  std::string name = ascii::lower(percent::decode(text));
  if (name.size() > max_decoded_host_size) return host_too_long();
  if (!utf8::is_printable(name)) return bad_host("that is not printable UTF-8");
  if (!utf8::is_ascii(name)) {
    host.punycode = TRY(to_punycode(name, unicode));
    name = host.punycode;
  }
  host.name = TRY(read_name_or_ipv4(std::move(name)));
  return host;
}

Result<void> check_opaque_host(std::string_view text) {
  if (text.starts_with('[')) {
    TRY(read_bracketed(text));
    return {};
  }
  const auto* forbidden = std::ranges::find_if(text, is_forbidden_in_host);
  if (forbidden != text.end()) return host_containing(*forbidden);
  return {};
}

bool looks_like_host(std::string_view text) {
  if (text.starts_with('[') || ascii::equal_ignoring_case(text, "localhost")) return true;
  // The first dot decides, and a cut keeps the work small for a hostile input.
  const std::string name = with_ascii_dots(percent::decode(text.substr(0, max_written_host_size)));
  const auto dot = name.find('.');
  return dot != std::string::npos && dot > 0 && dot + 1 < name.size();
}

}  // namespace tinyhop::url
