#include "domain/url/code.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iomanip>
#include <sstream>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::url {
namespace {

// NFC joins at most four code points into one.
constexpr std::size_t max_typed_characters = 4 * Code::max_characters;
constexpr std::size_t max_typed_size = 4 * max_typed_characters;

constexpr char32_t non_joiner = 0x200c;
constexpr char32_t joiner = 0x200d;
constexpr char32_t black_flag = 0x1f3f4;
constexpr char32_t cancel_tag = 0xe007f;

Error bad_code(std::string detail) {
  return {Fault::invalid, std::move(detail)};
}

// In NFC.
Result<std::string> code_text(std::string_view input, std::size_t max_characters,
                              const Unicode& unicode) {
  const auto too_long = [&] {
    return bad_code("must have at most " + std::to_string(max_characters) + " characters");
  };
  if (input.empty()) return bad_code("must not be empty");
  if (input.size() > max_typed_size) return too_long();
  auto text = unicode.nfc(input);
  if (!text) return bad_code("must be valid UTF-8");
  if (utf8::length(*text) > max_characters) return too_long();
  return *std::move(text);
}

Result<void> check_not_reserved(std::string_view code) {
  if (!is_reserved(code)) return {};
  return bad_code("must not use the reserved name '" + std::string(ascii::take_until(code, '/')) +
                  "'");
}

// Names the character by number unless it is plain ASCII: it may be invisible, or reorder the text.
Error code_containing(char32_t c) {
  std::ostringstream name;
  if (c == ' ') {
    name << "a space";
  } else if (c > ' ' && c < 0x7f) {
    name << '\'' << static_cast<char>(c) << '\'';
  } else {
    name << "U+" << std::hex << std::uppercase << std::setfill('0') << std::setw(4)
         << std::uint32_t{c};
  }
  return bad_code("must not contain " + name.str() + "; use letters, digits, emoji and - _ . /");
}

bool is_separator(char32_t c) {
  return c == '-' || c == '_' || c == '.' || c == '/';
}

// The blocks from Arabic to Sinhala, which include the scripts of India.
bool is_spelled_with_joiners(char32_t c) {
  return c >= 0x600 && c <= 0xdff;
}

bool is_ideograph(char32_t c) {
  return (c >= 0x3400 && c <= 0x9fff) || c >= 0x20000;
}

bool is_variation_selector(char32_t c) {
  return (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef);
}

bool is_tag(char32_t c) {
  return c >= 0xe0020 && c < cancel_tag;
}

// Steps through a code, one visible character at a time. An invisible one is taken only where it
// shapes its neighbours, so that it cannot make a second code that looks like `menu`.
class CodeReader {
 public:
  CodeReader(std::string_view text, const Unicode& unicode) : rest_(text), unicode_(unicode) {}

  // The first character that may not stand where it does.
  std::optional<char32_t> first_misfit() {
    while (const auto c = utf8::take(rest_)) {
      if (is_separator(*c) || finish_keycap(*c)) continue;
      const CharacterKind kind = unicode_.kind_of(*c);
      if (kind == CharacterKind::alphanumeric) {
        finish_letter(*c);
      } else if (kind == CharacterKind::emoji) {
        finish_emoji(*c);
      } else {
        return c;
      }
    }
    return std::nullopt;
  }

 private:
  // The keycap of `#` is left out: typed into a browser, it starts a fragment.
  bool finish_keycap(char32_t base) {
    constexpr std::string_view keycap = "\ufe0f\u20e3";
    if ((base != '*' && (base < '0' || base > '9')) || !rest_.starts_with(keycap)) return false;
    rest_.remove_prefix(keycap.size());
    return true;
  }

  void finish_letter(char32_t base) {
    if (is_ideograph(base)) skip(is_variation_selector);
    const auto is_mark = [&](char32_t c) { return unicode_.kind_of(c) == CharacterKind::mark; };
    const auto skip_joiner = [&](CharacterKind next) {
      return is_spelled_with_joiners(base) &&
             (skip_link(joiner, next) || skip_link(non_joiner, next));
    };
    while (skip(is_mark) || skip_joiner(CharacterKind::mark)) {
    }
    skip_joiner(CharacterKind::alphanumeric);
  }

  void finish_emoji(char32_t base) {
    if (base == black_flag) skip_region();
    skip([](char32_t c) { return c == 0xfe0e || c == 0xfe0f; });
    skip_link(joiner, CharacterKind::emoji);
  }

  // The tags that turn a black flag into that of a region, such as Scotland.
  void skip_region() {
    const std::string_view start = rest_;
    bool named = false;
    while (skip(is_tag)) named = true;
    if (!named || utf8::take(rest_) != cancel_tag) rest_ = start;
  }

  // Skips `link` if a character of the kind `next` follows it.
  bool skip_link(char32_t link, CharacterKind next) {
    std::string_view ahead = rest_;
    utf8::take(ahead);
    const auto following = utf8::take(ahead);
    return following && unicode_.kind_of(*following) == next &&
           skip([&](char32_t c) { return c == link; });
  }

  bool skip(auto wanted) {
    std::string_view ahead = rest_;
    const auto c = utf8::take(ahead);
    if (!c || !wanted(*c)) return false;
    rest_ = ahead;
    return true;
  }

  std::string_view rest_;
  const Unicode& unicode_;
};

Result<void> check_separators(std::string_view code) {
  if (is_separator(code.front()) || is_separator(code.back())) {
    return bad_code("must not start or end with - _ . or /");
  }
  // Browsers resolve dot segments before they ask, and proxies merge slashes.
  for (const std::string_view rewritten : {"//", "/./", "/../"}) {
    if (code.contains(rewritten)) {
      return bad_code("must not contain '" + std::string(rewritten) + "'");
    }
  }
  return {};
}

}  // namespace

Result<Code> Code::parse(std::string_view input, const Unicode& unicode) {
  std::string text = TRY(code_text(input, max_characters, unicode));
  if (const auto misfit = CodeReader(text, unicode).first_misfit()) return code_containing(*misfit);
  TRY(check_not_reserved(text));
  TRY(check_separators(text));
  return Code(std::move(text));
}

Result<Code> Code::parse_imported(std::string_view input, const Unicode& unicode) {
  static_assert(max_imported_characters <= max_typed_characters);
  std::string text = TRY(code_text(input, max_imported_characters, unicode));
  if (!utf8::is_printable(text)) return bad_code("must not contain control characters");
  TRY(check_not_reserved(text));
  const std::string framed = '/' + text + '/';
  if (framed.contains("/./") || framed.contains("/../")) {
    return bad_code("must not have . or .. as a segment, which browsers remove");
  }
  if (text.find_first_of("/ ") == 0 || text.find_last_of("/ ") == text.size() - 1) {
    return bad_code("must not start or end with a slash or a space");
  }
  return Code(std::move(text));
}

std::string cleaned_code(std::string_view text, const Unicode& unicode) {
  std::string code;
  std::size_t count = 0;
  while (count < Code::max_characters) {
    const std::string_view before = text;
    const auto c = utf8::take(text);
    if (!c) break;
    const bool fits = is_separator(*c) ? !code.empty() && !is_separator(code.back())
                                       : unicode.kind_of(*c) != CharacterKind::other;
    if (!fits) continue;
    code += before.substr(0, before.size() - text.size());
    ++count;
  }
  if (!code.empty() && is_separator(code.back())) code.pop_back();
  return code;
}

// A plus sign is escaped as well, because at the end of a path it asks for the preview.
std::string path_of_code(std::string_view code) {
  return percent::encode(code, [](char c) {
    return ascii::is_alphanumeric(c) || std::string_view("-._~/!$&'()*,;=:@").contains(c);
  });
}

bool is_reserved(std::string_view code) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"api", "_", "shorten", "stats", "healthz", "readyz", "robots.txt", "favicon.ico",
       "yourls-api.php", ".well-known"});
  const std::string_view first = ascii::take_until(code, '/');
  return std::ranges::any_of(
      names, [&](std::string_view name) { return ascii::equal_ignoring_case(first, name); });
}

bool could_be_code(std::string_view typed) {
  return !typed.empty() && typed.size() <= max_typed_size && utf8::is_printable(typed) &&
         utf8::length(typed) <= max_typed_characters;
}

}  // namespace tinyhop::url
