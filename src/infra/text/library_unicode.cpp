#include "infra/text/library_unicode.hpp"

#include <idn2.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "domain/base/utf8.hpp"

namespace tinyhop::text {
namespace {

// Both libraries return their text in memory from malloc, or null on failure.
std::optional<std::string> adopt(void* text, std::size_t size) {
  const std::unique_ptr<void, void (*)(void*)> owner(text, std::free);
  if (text == nullptr) return std::nullopt;
  return std::string(static_cast<const char*>(text), size);
}

const utf8proc_property_t& properties_of(char32_t c) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(c));
}

// `text` in NFC, after `replace`, if there is one, has been applied to each code point.
std::optional<std::string> compose(std::string_view text, utf8proc_custom_func replace) {
  utf8proc_uint8_t* composed = nullptr;
  const auto size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &composed,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE), replace, nullptr);
  return adopt(composed, size);
}

// Runs one of libidn2's conversions.
std::optional<std::string> convert(int (*conversion)(const char*, char**, int),
                                   const std::string& label, int flags) {
  char* converted = nullptr;
  if (conversion(label.c_str(), &converted, flags) != IDN2_OK) return std::nullopt;
  return adopt(converted, std::string_view(converted).size());
}

// Browsers have read the capital sharp s as `ß` since Unicode 15.1; libidn2's table still has `ss`.
utf8proc_int32_t lower_sharp_s(utf8proc_int32_t c, void* /*context*/) {
  return c == U'ẞ' ? U'ß' : c;
}

// Transitional processing rewrites four characters that browsers keep, and skips the rules for
// right-to-left text. On anything else it agrees with them.
bool is_safe_in_transition(std::string_view label) {
  return utf8::all_of(label, [](char32_t c) {
    const auto direction = properties_of(c).bidi_class;
    return c != U'ß' && c != U'ς' && c != U'\u200c' && c != U'\u200d' &&
           direction != UTF8PROC_BIDI_CLASS_R && direction != UTF8PROC_BIDI_CLASS_AL &&
           direction != UTF8PROC_BIDI_CLASS_AN;
  });
}

bool is_emoji(char32_t c, const utf8proc_property_t& properties) {
  const bool skin_tone = c >= 0x1f3fb && c <= 0x1f3ff;
  // Unicode keeps these blocks for emoji, so a gap in the library's table is a newer one.
  const bool newer = c >= 0x1f300 && c <= 0x1faff && properties.category == UTF8PROC_CATEGORY_CN;
  return skin_tone || newer || properties.boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC ||
         properties.boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
}

}  // namespace

std::optional<std::string> LibraryUnicode::nfc(std::string_view text) const {
  if (utf8::is_ascii(text)) return std::string(text);
  return compose(text, nullptr);
}

std::string LibraryUnicode::lower(std::string_view text) const {
  if (utf8::is_ascii(text)) return ascii::lower(text);
  return compose(text, [](utf8proc_int32_t c, void*) { return utf8proc_tolower(c); }).value();
}

url::CharacterKind LibraryUnicode::kind_of(char32_t character) const {
  const utf8proc_property_t& properties = properties_of(character);
  if (is_emoji(character, properties)) return url::CharacterKind::emoji;
  if (properties.ignorable != 0) return url::CharacterKind::other;
  switch (properties.category) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NL: return url::CharacterKind::alphanumeric;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME: return url::CharacterKind::mark;
    default: return url::CharacterKind::other;
  }
}

std::optional<std::string> LibraryUnicode::label_to_ascii(std::string_view label) const {
  const std::string composed = compose(label, lower_sharp_s).value();
  if (auto strict = convert(idn2_to_ascii_8z, composed, IDN2_NONTRANSITIONAL)) return strict;

  // Browsers also take symbols (`i❤.ws`), which libidn2 does only in its transitional mode. The
  // result is checked too, since mapping can bring in a right-to-left letter (U+2135 is an alef).
  if (!is_safe_in_transition(composed)) return std::nullopt;
  auto lenient = convert(idn2_to_ascii_8z, composed, IDN2_TRANSITIONAL);
  const auto mapped = lenient ? convert(idn2_to_unicode_8z8z, *lenient, 0) : std::nullopt;
  if (!mapped || !is_safe_in_transition(*mapped)) return std::nullopt;
  return lenient;
}

}  // namespace tinyhop::text
