#include "domain/url/near_spellings.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"

namespace tinyhop::url {
namespace {

// What clings to a link that was copied out of a sentence. No code ends with any of it.
std::string_view without_trailing_punctuation(std::string_view text) {
  constexpr std::u32string_view punctuation = U"/.,;:!?)]}>'\"…’”»。、，；：！？）」』،؟।";
  std::size_t kept = 0;
  std::string_view rest = text;
  while (const auto c = utf8::take(rest)) {
    const bool plain = *c < 0x80 && ascii::is_alphanumeric(static_cast<char>(*c));
    if (plain || !punctuation.contains(*c)) kept = text.size() - rest.size();
  }
  return text.substr(0, kept);
}

}  // namespace

std::vector<std::string> near_spellings(std::string_view typed, const Unicode& unicode) {
  std::vector<std::string> spellings;
  const auto offer = [&](std::string_view spelling) {
    if (spelling.empty() || spelling == typed) return;
    if (!std::ranges::contains(spellings, spelling)) spellings.emplace_back(spelling);
  };
  const std::string composed = unicode.nfc(typed).value();
  const std::string lowered = unicode.lower(composed);
  offer(composed);
  offer(without_trailing_punctuation(composed));
  offer(lowered);
  offer(without_trailing_punctuation(lowered));
  return spellings;
}

}  // namespace tinyhop::url
