#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/url/unicode.hpp"

namespace tinyhop::url {

// What a visitor may have meant by `typed` if no code is exactly that, best guess first: its NFC
// form, that without a trailing slash or sentence punctuation, then both in lower case. Each
// appears once, and `typed` itself never. `typed` must pass `could_be_code`.
std::vector<std::string> near_spellings(std::string_view typed, const Unicode& unicode);

}  // namespace tinyhop::url
