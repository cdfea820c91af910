// Targets, codes and queries. An input is a text, and after a line feed a visit's query.
#include "domain/link/code.hpp"
#include "domain/link/target.hpp"
#include "domain/link/url_parts.hpp"
#include "domain/percent.hpp"
#include "domain/redirect/query.hpp"
#include "domain/utf8.hpp"
#include "fuzz/fuzzer.hpp"
#include "infra/text/library_unicode.hpp"

namespace tinyhop::link {
namespace {

const text::LibraryUnicode unicode;
const std::vector<std::string> schemes{"http", "https", "mailto", "app"};
const TargetParser targets(unicode, schemes);

bool fits_a_header(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

// A visitor adds parameters, and changes nothing else about where the link leads.
void check_forwarding(const Target& target, std::string_view query) {
  const std::string_view url = target.url();
  const std::string_view head = url.substr(0, url.find('#'));
  std::string location;
  forward_query(location, url, query);
  REQUIRE(fits_a_header(location) && location.size() <= url.size() + 1 + 3 * query.size());
  REQUIRE(location.starts_with(head) && location.ends_with(url.substr(head.size())));
  REQUIRE(std::ranges::count(location, '#') == std::ranges::count(url, '#'));
  REQUIRE(targets.host_of(Target::trusted(location)) == targets.host_of(target));
  REQUIRE(UrlParts::of(location).path == UrlParts::of(url).path);
}

void check_target(std::string_view text, std::string_view query) {
  const Result<Target> target = targets.parse(text);
  if (!target) return REQUIRE(utf8::is_printable(target.error().detail));
  const std::string& url = target->url();
  const auto parts = UrlParts::of(url);
  REQUIRE(fits_a_header(url) && url.size() <= Target::max_size);
  REQUIRE(std::ranges::count(schemes, parts.scheme) == 1 && !parts.has_user_info);
  const Result<Target> again = targets.parse(url);
  REQUIRE(again && *again == *target);
  if (parts.is_web()) {
    // Else an admin could not ban it. A leading `*` in a ban is refused, as no wildcard is needed.
    const std::string host = targets.host_of(*target);
    const Result<std::string> banned = targets.parse_host(host);
    REQUIRE(banned ? *banned == host : host.starts_with('*'));
    REQUIRE(targets.path_below(*target, *target) == "");
  }
  check_forwarding(*target, query);
}

void check_code(std::string_view text) {
  if (could_be_code(text)) {
    const std::vector<std::string> near = near_spellings(text, unicode);
    REQUIRE(near.size() <= 4 && std::ranges::count(near, text) == 0);
    REQUIRE(std::ranges::all_of(near, utf8::is_printable));
  }
  const Result<Code> code = Code::parse(text, unicode);
  if (!code) return REQUIRE(utf8::is_printable(code.error().detail));
  const std::string& stored = code->text();
  REQUIRE(could_be_code(text) && could_be_code(stored) && !is_reserved(stored));
  REQUIRE(utf8::length(stored) <= Code::max_characters);
  REQUIRE(stored.find_first_of(" ?#%\\+<>\"',") == std::string::npos);
  const Result<Code> again = Code::parse(stored, unicode);
  REQUIRE(again && *again == *code);
  // It is found at the end of a sentence.
  REQUIRE(std::ranges::count(near_spellings(stored + '.', unicode), stored) == 1);
}

void check_parameter(std::string_view name, std::string_view value) {
  const auto escaped = [](std::string_view text) {
    return percent::encode(text, ascii::is_alphanumeric);
  };
  REQUIRE(percent::decode(escaped(name)) == name);
  const std::string query = escaped(name) + '=' + escaped(value);
  REQUIRE(has_parameter(query, name) &&
          has_parameter(std::string(value) + '&' + query, name, value));
  REQUIRE(!has_parameter(query, name, std::string(value) + 'x'));
}

void check(std::string_view input) {
  const std::string_view text = ascii::take_until(input, '\n');
  check_target(text, input);
  check_code(text);
  check_parameter(text, input);
}

}  // namespace
}  // namespace tinyhop::link

FUZZ(tinyhop::link::check)
