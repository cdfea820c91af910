#pragma once

#include "domain/url/unicode.hpp"

namespace tinyhop::text {

// Unicode as utf8proc and libidn2 know it.
class LibraryUnicode final : public url::Unicode {
 public:
  [[nodiscard]] std::optional<std::string> nfc(std::string_view text) const override;
  [[nodiscard]] std::string lower(std::string_view text) const override;
  [[nodiscard]] url::CharacterKind kind_of(char32_t character) const override;
  [[nodiscard]] std::optional<std::string> label_to_ascii(std::string_view label) const override;
};

}  // namespace tinyhop::text
