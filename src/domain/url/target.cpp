#include "domain/url/target.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "domain/url/host.hpp"
#include "domain/url/url_parts.hpp"

namespace tinyhop::url {
namespace {

using Schemes = std::span<const std::string>;

Error bad_target(std::string detail) {
  return {Fault::invalid, std::move(detail)};
}

Error target_too_long() {
  return bad_target("must be at most " + std::to_string(Target::max_size / 1024) + " KiB (" +
                    std::to_string(Target::max_size) + " bytes) once percent-encoded");
}

constexpr auto is_sent_as_is = [](char c) {
  return ascii::is_ascii(c) && !ascii::is_control(c) && c != ' ';
};

bool is_among(std::string_view scheme, Schemes allowed) {
  return std::ranges::contains(allowed, scheme);
}

// `text` with a scheme before it, if it has none.
Result<std::string> make_absolute(std::string_view text, Schemes allowed) {
  const std::string scheme = UrlParts::of(text).scheme;
  if (is_among(scheme, allowed)) return std::string(text);

  if (text.starts_with("//")) text.remove_prefix(2);
  const auto bare = UrlParts::of_schemeless(text);
  const std::string_view port = bare.port.value_or("");
  const bool has_port = !port.empty() && std::ranges::all_of(port, ascii::is_digit);
  // By the grammar alone, `example.org:8080` has a scheme.
  if (looks_like_host(bare.host) && (scheme.empty() || has_port)) {
    return "https://" + std::string(text);
  }
  if (scheme.empty()) return bad_target("must be a full URL, such as https://example.org/page");
  return std::string(text);
}

// Everything but the host.
Result<void> check_shape(const UrlParts& parts, Schemes allowed) {
  if (!is_among(parts.scheme, allowed)) {
    return bad_target("must use an allowed scheme (" + ascii::join(allowed, ", ") + ")");
  }
  // As a `Location`, `https:page` is relative to the short link if that is on https too.
  if (parts.is_special() && !parts.has_authority) {
    return bad_target("must start with " + parts.scheme + "://");
  }
  if (parts.has_user_info) return bad_target("must not contain a user name or password");
  if (parts.port && !parts.port->empty() && !ascii::to_integer<std::uint16_t>(*parts.port)) {
    return bad_target("has a port that is not a number from 0 to 65535");
  }
  if (parts.port && parts.host.empty()) return bad_target("must name a host");
  return {};
}

// Both web schemes' default ports count as one, since a site answers on one and redirects to the
// other.
std::uint16_t service_port(const UrlParts& parts) {
  const auto port = ascii::to_integer<std::uint16_t>(parts.port.value_or("")).value_or(443);
  return port == 80 ? 443 : port;
}

}  // namespace

TargetParser::TargetParser(const Unicode& unicode, std::vector<std::string> allowed_schemes)
    : unicode_(unicode), allowed_schemes_(std::move(allowed_schemes)) {
  for (std::string& scheme : allowed_schemes_) scheme = ascii::lower(scheme);
  std::erase_if(allowed_schemes_, [](const auto& scheme) { return !can_be_allowed(scheme); });
}

Result<Target> TargetParser::parse(std::string_view input) const {
  const std::string_view text = ascii::trim(input);
  if (text.empty()) return bad_target("must not be empty");
  // Only the host can shrink, and by far less than this.
  if (text.size() > 2 * Target::max_size) return target_too_long();
  const bool needs_encoding = !std::ranges::all_of(text, is_sent_as_is);
  if (needs_encoding && !utf8::is_printable(text)) {
    return bad_target(utf8::is_valid(text) ? "must not contain control characters"
                                           : "must be valid UTF-8");
  }

  std::string url = TRY(make_absolute(text, allowed_schemes_));
  const auto parts = UrlParts::of(url);
  TRY(check_shape(parts, allowed_schemes_));
  if (!parts.is_special()) {
    TRY(check_opaque_host(parts.host));
  } else if (const Host host = TRY(Host::parse(parts.host, unicode_)); !host.punycode.empty()) {
    url.replace(parts.host.data() - url.data(), parts.host.size(), host.punycode);
  }

  if (needs_encoding) url = percent::encode(url, is_sent_as_is);
  if (url.size() > Target::max_size) return target_too_long();
  return Target::trusted(std::move(url));
}

std::string TargetParser::host_of(const Target& target) const {
  const std::string_view written = UrlParts::of(target.url()).host;
  auto host = Host::parse(written, unicode_);
  // An application's own scheme may have a host that would not do on the web.
  return host ? std::move(host->name) : ascii::lower(written);
}

Result<std::string> TargetParser::parse_host(std::string_view input) const {
  std::string text(ascii::trim(input));
  if (text.contains('/') || text.starts_with('*')) {
    return bad_target("must be a host alone, such as example.org");
  }
  if (!text.starts_with('[') && std::ranges::count(text, ':') >= 2) text = '[' + text + ']';
  return TRY(Host::parse(text, unicode_)).name;
}

std::optional<std::string> TargetParser::path_below(const Target& base,
                                                    const Target& target) const {
  const auto outer = UrlParts::of(base.url());
  const auto inner = UrlParts::of(target.url());
  if (!inner.is_web() || service_port(inner) != service_port(outer)) return std::nullopt;
  if (host_of(target) != host_of(base)) return std::nullopt;

  auto prefix = outer.segments();
  if (!prefix.empty() && prefix.back().empty()) prefix.pop_back();
  const auto path = inner.segments();
  const auto [unmatched, rest] =
      std::ranges::mismatch(prefix, path, {}, percent::decode, percent::decode);
  if (unmatched != prefix.end()) return std::nullopt;
  return ascii::join(std::span(rest, path.end()), "/");
}

bool can_be_allowed(std::string_view scheme) {
  constexpr std::array<std::string_view, 4> never{"javascript", "data", "vbscript", "file"};
  return !scheme.empty() && !std::ranges::contains(never, ascii::lower(scheme));
}

}  // namespace tinyhop::url
