#include "domain/abuse/blocklist.hpp"

#include <algorithm>
#include <array>
#include <istream>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"
#include "domain/url/url_parts.hpp"

namespace tinyhop::abuse {
namespace {

Error bad_line(std::string detail) {
  return {Fault::invalid, std::move(detail)};
}

// `text` is safe to show on a terminal.
std::string quoted_excerpt(std::string_view text) {
  constexpr int longest = 60;
  std::string_view rest = text;
  for (int count = 0; count < longest; ++count) utf8::take(rest);
  text.remove_suffix(rest.size());
  return '\'' + std::string(text) + (rest.empty() ? "' " : "...' ");
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// A comment starts only where a word does: `example.org##.ad` is a rule to hide part of a page.
std::vector<std::string_view> words_before_comment(std::string_view line) {
  std::vector<std::string_view> words;
  for (line = ascii::trim(line); !line.empty(); line = ascii::trim(line)) {
    const char first = line.front();
    if (first == '#' || first == '!' || first == ';' || line.starts_with("//")) break;
    const auto* end = std::ranges::find_if(line, [](char c) { return c == ' ' || c == '\t'; });
    words.emplace_back(line.begin(), end);
    line.remove_prefix(words.back().size());
  }
  return words;
}

// Where a hosts file sends the names that it blocks.
bool is_sinkhole(std::string_view word) {
  constexpr std::array<std::string_view, 5> addresses{"0.0.0.0", "127.0.0.1", "0", "::", "::1"};
  return std::ranges::contains(addresses, word);
}

// What a hosts file holds for the machine's own sake.
bool is_machine_name(std::string_view word) {
  constexpr std::array<std::string_view, 5> names{"localhost", "localhost.localdomain", "local",
                                                  "broadcasthost", "0.0.0.0"};
  return std::ranges::contains(names, word) || (word.starts_with("ip6-") && !word.contains('.'));
}

// The host in `"x"`, `||x^`, `*.x`, `.x` or a URL.
Result<std::string_view> unwrap_host(std::string_view word) {
  if (word.size() > 1 && word.front() == '"' && word.back() == '"') {
    word = word.substr(1, word.size() - 2);
  }
  if (word.starts_with("@@")) return bad_line("is an exception, which a ban cannot have");
  if (drop_prefix(word, "||")) {
    if (!word.ends_with('^')) return bad_line("is a filter with conditions; write ||host^");
    word.remove_suffix(1);
  } else if (word.contains("://")) {
    const auto parts = url::UrlParts::of(word);
    if (!parts.has_authority) return bad_line("is neither a host nor a URL");
    word = parts.host;
  }
  if (!drop_prefix(word, "*.")) drop_prefix(word, ".");
  return word;
}

}  // namespace

Result<std::optional<Blocklist::Line>> Blocklist::next() {
  if (!read_line()) {
    if (text_.bad()) return Error{Fault::unreadable, "cannot be read"};
    return std::nullopt;
  }
  std::string_view line = line_;
  if (++number_ == 1 && (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))) {
    return Error{Fault::unreadable, "is in UTF-16; save it as UTF-8"};
  }
  if (line.size() > max_line_size) {
    return Line{number_, bad_line("is longer than " + std::to_string(max_line_size) + " bytes")};
  }
  drop_prefix(line, "\ufeff");  // On any line, as lists get joined.
  return Line{number_, hosts_in(line)};
}

// A line ends with LF, CRLF or CR.
bool Blocklist::read_line() {
  line_.clear();
  for (char c = 0; text_.get(c);) {
    if (c == '\r' && text_.peek() == '\n') text_.ignore();
    if (c == '\r' || c == '\n') return true;
    if (line_.size() <= max_line_size) line_ += c;
  }
  return !line_.empty() && !text_.bad();
}

Result<std::vector<std::string>> Blocklist::hosts_in(std::string_view line) const {
  std::vector<std::string> hosts;
  if (line.starts_with("[Adblock")) return hosts;
  std::vector<std::string_view> words = words_before_comment(line);
  if (!std::ranges::all_of(words, utf8::is_printable)) return bad_line("is not plain UTF-8 text");

  if (words.size() > 1) {
    const std::string_view address = words.front();
    words.erase(words.begin());
    std::erase_if(words, is_machine_name);
    if (!words.empty() && !is_sinkhole(address)) {
      return bad_line("has several words; write one host a line, or 0.0.0.0 and then hosts");
    }
  }
  for (const std::string_view word : words) {
    auto host = domain_in(word);
    if (!host) return bad_line(quoted_excerpt(word) + host.error().detail);
    hosts.push_back(*std::move(host));
  }
  return hosts;
}

// Stricter than a browser, or a heading or a row of a table would be banned as if it were a host.
Result<std::string> Blocklist::domain_in(std::string_view word) const {
  const std::string_view written = TRY(unwrap_host(word));
  std::string host = TRY(targets_.parse_host(written));
  if (host.starts_with('[')) return host;
  const auto fits = [](char c) {
    return ascii::is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
  };
  if (const auto odd = std::ranges::find_if_not(host, fits); odd != host.end()) {
    return bad_line(std::string("has a '") + *odd + "', which no domain name has");
  }
  const bool is_number = std::ranges::all_of(word, ascii::is_digit);
  if (is_number || !host.contains('.')) {
    return bad_line("has no dot; a whole top-level domain must be banned on its own");
  }
  return host;
}

}  // namespace tinyhop::abuse
