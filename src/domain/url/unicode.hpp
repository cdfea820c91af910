#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tinyhop::url {

enum class CharacterKind {
  alphanumeric,  // A letter or digit of any script.
  mark,          // An accent, vowel sign or the like, drawn with the character before it.
  emoji,         // A pictograph, a skin tone or half of a flag.
  other,         // Includes all that is invisible, even if Unicode calls it a letter or a mark.
};

// What links need to know of Unicode. All text is UTF-8. Safe from any thread.
class Unicode {
 public:
  virtual ~Unicode() = default;

  // Normalization form C, or nothing if `text` is not UTF-8.
  [[nodiscard]] virtual std::optional<std::string> nfc(std::string_view text) const = 0;

  // In NFC. `text` must be UTF-8.
  [[nodiscard]] virtual std::string lower(std::string_view text) const = 0;

  [[nodiscard]] virtual CharacterKind kind_of(char32_t character) const = 0;

  // One label of a host name as a browser spells it in ASCII (UTS #46, nontransitional), or nothing
  // if it is not valid. The result may be empty or hold delimiters: U+FF0F becomes `/`.
  // `label` must be UTF-8 without control characters.
  [[nodiscard]] virtual std::optional<std::string> label_to_ascii(std::string_view label) const = 0;
};

}  // namespace tinyhop::url
