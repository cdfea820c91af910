#pragma once

#include <string>
#include <string_view>

#include "domain/base/result.hpp"
#include "domain/url/unicode.hpp"

namespace tinyhop::url {

// The part of a short URL that names a link. In NFC; compared byte by byte.
class Code {
 public:
  static constexpr std::size_t max_characters = 64;  // Code points, counted in NFC.
  static constexpr std::size_t max_imported_characters = 255;

  // A code that a user chose. Fails with `invalid` and the reason.
  static Result<Code> parse(std::string_view input, const Unicode& unicode);

  // A code that is in print already, and so may be anything that a URL's path can carry.
  static Result<Code> parse_imported(std::string_view input, const Unicode& unicode);

  // For text that is known to be a code: a stored or a generated one.
  static Code trusted(std::string text) { return Code(std::move(text)); }

  [[nodiscard]] const std::string& text() const { return text_; }

  friend bool operator==(const Code&, const Code&) = default;

 private:
  explicit Code(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

// `text` without all that a chosen code may not have, and so perhaps empty. It must be UTF-8.
std::string cleaned_code(std::string_view text, const Unicode& unicode);

// The code as the path of its short URL spells it.
std::string path_of_code(std::string_view code);

// Whether the first segment of `code` is one of the service's own top-level names.
bool is_reserved(std::string_view code);

// Whether `typed` is worth a lookup: UTF-8 without control characters, and not far longer than any
// code. Allocates nothing.
bool could_be_code(std::string_view typed);

}  // namespace tinyhop::url
