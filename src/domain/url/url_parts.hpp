#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tinyhop::url {

// A URL cut where a browser would cut it. The parts are views of the text, unchecked and unchanged.
struct UrlParts {
  std::string scheme;          // In lower case; empty if the text does not start with one.
  bool has_authority = false;  // Whether two slashes follow the scheme.
  bool has_user_info = false;
  std::string_view host;
  std::optional<std::string_view> port;  // Empty, but there, after a lone colon.
  std::string_view path;

  static UrlParts of(std::string_view url);

  // For text that starts with its host, such as `example.org:8080/page`.
  static UrlParts of_schemeless(std::string_view text);

  [[nodiscard]] bool is_web() const { return scheme == "http" || scheme == "https"; }

  // The URL Standard's word for the schemes whose hosts and backslashes browsers interpret.
  [[nodiscard]] bool is_special() const {
    return is_web() || scheme == "ws" || scheme == "wss" || scheme == "ftp";
  }

  // The segments of the path that a browser asks for, for a special scheme: `.` and `..` are
  // resolved, and a trailing slash leaves an empty segment.
  [[nodiscard]] std::vector<std::string_view> segments() const;
};

}  // namespace tinyhop::url
