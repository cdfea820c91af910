#include "domain/redirect/query.hpp"

#include "domain/base/percent.hpp"

namespace tinyhop::redirect {
namespace {

bool decodes_to(std::string_view encoded, std::string_view text) {
  if (std::ranges::none_of(encoded, [](char c) { return c == '%' || c == '+'; })) {
    return encoded == text;
  }
  thread_local std::string spaced;  // Both are kept for their memory.
  thread_local std::string decoded;
  spaced = encoded;
  std::ranges::replace(spaced, '+', ' ');
  percent::decode_into(decoded, spaced);
  return decoded == text;
}

constexpr auto fits_a_query = [](char c) {
  return ascii::is_ascii(c) && !ascii::is_control(c) && c != ' ' && c != '#';
};

}  // namespace

bool has_parameter(std::string_view query, std::string_view name, std::string_view value) {
  while (!query.empty()) {
    std::string_view pair = ascii::take_until(query, '&');
    if (!decodes_to(ascii::take_until(pair, '='), name)) continue;
    if (value.empty() || decodes_to(pair, value)) return true;
  }
  return false;
}

void forward_query(std::string& location, std::string_view url, std::string_view query) {
  const std::string_view head = url.substr(0, url.find('#'));
  location = head;
  const std::size_t mark = head.find('?');
  std::string_view separator = mark == std::string_view::npos ? "?" : "&";
  if (separator == "&" && (mark + 1 == head.size() || head.ends_with('&'))) separator = "";
  while (!query.empty()) {
    const std::string_view pair = ascii::take_until(query, '&');
    if (pair.empty() || pair == qr_parameter) continue;
    location += separator;
    separator = "&";
    if (std::ranges::all_of(pair, fits_a_query)) {
      location += pair;
    } else {
      location += percent::encode(pair, fits_a_query);
    }
  }
  location += url.substr(head.size());
}

}  // namespace tinyhop::redirect
