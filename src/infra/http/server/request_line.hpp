#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "domain/base/ascii.hpp"

// The meaning of the parts of a request's first line, which Beast only splits.
namespace tinyhop::http {

// Whether `text` has only the characters of a host name or an IP address, and a port.
constexpr bool is_host(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == ':' || c == '-' || c == '_' || c == '[' ||
           c == ']' || c == '%' || c == '~';
  });
}

struct RequestTarget {
  std::string_view host;  // Only in the absolute form, where it overrules the Host header.
  std::string_view path;
  std::string_view query;

  // Reads `/path?query` or `http://host/path?query`.
  static constexpr std::optional<RequestTarget> parse(std::string_view text) {
    std::string_view host;
    if (!text.starts_with('/')) {
      const std::string_view scheme = ascii::take_until(text, ':');
      const bool is_http =
          ascii::equal_ignoring_case(scheme, "http") || ascii::equal_ignoring_case(scheme, "https");
      if (!is_http || !text.starts_with("//")) return std::nullopt;
      text.remove_prefix(2);
      host = text.substr(0, text.find_first_of("/?"));
      if (host.empty() || !is_host(host)) return std::nullopt;
      text.remove_prefix(host.size());
    }
    const std::string_view path = ascii::take_until(text, '?');
    return RequestTarget{host, path.empty() ? "/" : path, text};
  }
};

// Whether `request` starts with a well-formed line for a version other than 1.0 and 1.1.
constexpr bool names_another_version(std::string_view request) {
  const std::string_view line = request.substr(0, request.find_first_of("\r\n"));
  const std::string_view version = line.substr(line.rfind(' ') + 1);
  return version.size() == 8 && version.starts_with("HTTP/") && ascii::is_digit(version[5]) &&
         version[6] == '.' && ascii::is_digit(version[7]) && version != "HTTP/1.0" &&
         version != "HTTP/1.1";
}

}  // namespace tinyhop::http
