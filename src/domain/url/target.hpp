#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/result.hpp"
#include "domain/url/unicode.hpp"

namespace tinyhop::url {

// Where a link leads: an absolute URL in printable ASCII, safe to send as a `Location`.
class Target {
 public:
  static constexpr std::size_t max_size = std::size_t{16} * 1024;

  // For text that was a Target before, such as a stored one.
  static Target trusted(std::string url) { return Target(std::move(url)); }

  [[nodiscard]] const std::string& url() const { return url_; }

  friend bool operator==(const Target&, const Target&) = default;

 private:
  explicit Target(std::string url) : url_(std::move(url)) {}

  std::string url_;
};

// Turns what a user typed into a Target. Safe from any thread.
class TargetParser {
 public:
  TargetParser(const Unicode& unicode, std::vector<std::string> allowed_schemes);

  // Fails with `invalid` and the reason.
  [[nodiscard]] Result<Target> parse(std::string_view input) const;

  // The host as a browser reads it, in lower-case ASCII without a trailing dot: the form in which
  // hosts are compared. An IPv4 address is in dotted decimal, an IPv6 one in its shortest form and
  // in brackets. Empty if the target has none, as with `mailto:`.
  [[nodiscard]] std::string host_of(const Target& target) const;

  // A bare host name or address, such as an admin bans, in the same form.
  [[nodiscard]] Result<std::string> parse_host(std::string_view input) const;

  // Whether a browser sent to `target` would ask for a path below `base`: same host, same port (or
  // the default port of either web scheme), and a path, dot segments resolved, that continues the
  // path of `base`. If so, the rest of that path without its leading slash, not decoded.
  [[nodiscard]] std::optional<std::string> path_below(const Target& base,
                                                      const Target& target) const;

 private:
  const Unicode& unicode_;
  std::vector<std::string> allowed_schemes_;
};

// False for the schemes that run code or read files in a browser, which no setting may allow.
bool can_be_allowed(std::string_view scheme);

}  // namespace tinyhop::url
