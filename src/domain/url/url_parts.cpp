#include "domain/url/url_parts.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"

namespace tinyhop::url {
namespace {

constexpr bool is_slash(char c) {
  return c == '/' || c == '\\';
}

// The start of `text`, up to the first character for which `ends` holds.
std::string_view up_to(std::string_view text, auto ends) {
  return {text.begin(), std::ranges::find_if(text, ends)};
}

std::string_view scheme_of(std::string_view url) {
  const std::string_view name = up_to(
      url, [](char c) { return !ascii::is_alphanumeric(c) && c != '+' && c != '-' && c != '.'; });
  const bool found = url.substr(name.size()).starts_with(':') && ascii::is_letter(url.front());
  return found ? name : std::string_view{};
}

// `text` starts with the authority.
void cut_authority(std::string_view text, UrlParts& parts) {
  text = text.substr(0, std::min(text.find('?'), text.find('#')));
  std::string_view authority = text.substr(0, text.find('/'));
  // Looked for past a backslash too: to clients that are not browsers, the host of
  // `https://a.example\@b.example` is the second name.
  parts.has_user_info = authority.contains('@');
  if (parts.is_special()) authority = authority.substr(0, authority.find('\\'));

  const auto colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  parts.has_authority = true;
  parts.host = authority.substr(0, colon);
  if (colon != std::string_view::npos) parts.port = authority.substr(colon + 1);
  parts.path = text.substr(authority.size());
}

}  // namespace

UrlParts UrlParts::of(std::string_view url) {
  UrlParts parts{.scheme = ascii::lower(scheme_of(url))};
  if (parts.scheme.empty()) return parts;
  const std::string_view rest = url.substr(parts.scheme.size() + 1);
  if (parts.is_special()) {
    const auto slashes = up_to(rest, [](char c) { return !is_slash(c); }).size();
    if (slashes >= 2) cut_authority(rest.substr(slashes), parts);
  } else if (rest.starts_with("//")) {
    cut_authority(rest.substr(2), parts);
  }
  return parts;
}

UrlParts UrlParts::of_schemeless(std::string_view text) {
  UrlParts parts{.scheme = "https"};
  cut_authority(text, parts);
  return parts;
}

std::vector<std::string_view> UrlParts::segments() const {
  std::vector<std::string_view> resolved;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view segment = up_to(rest.substr(1), is_slash);
    rest.remove_prefix(1 + segment.size());
    const std::string decoded = percent::decode(segment);
    if (decoded == ".." && !resolved.empty()) resolved.pop_back();
    if (decoded != "." && decoded != "..") {
      resolved.push_back(segment);
    } else if (rest.empty()) {
      resolved.emplace_back();
    }
  }
  return resolved;
}

}  // namespace tinyhop::url
