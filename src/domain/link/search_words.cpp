#include "domain/link/search_words.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "domain/link/fields/fields.hpp"

namespace tinyhop::link {

std::string search_words_of(const Link& link, const url::Unicode& unicode) {
  std::string words(link.key.code());
  const auto add = [&](std::string_view line) { words.append(1, '\n').append(line); };
  const auto add_decoded = [&](const url::Target& target) {
    if (!target.url().contains('%')) return;
    const std::string text = percent::decode(target.url());
    if (!std::ranges::all_of(text, ascii::is_ascii) && utf8::is_printable(text)) add(text);
  };
  add(ascii::join(link.aliases, "\n"));
  add(link.title);
  add(ascii::join(link.tags, "\n"));
  add_decoded(link.target);
  for (const url::Target& other : targets_in(link.options)) {
    add(other.url());
    add_decoded(other);
  }
  return unicode.lower(words);
}

}  // namespace tinyhop::link
