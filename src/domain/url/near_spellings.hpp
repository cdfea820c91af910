#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/url/unicode.hpp"

namespace tinyhop::url {

// The key under which a chosen code with capitals is stored a second time, given its lower case. It
// starts with a dot segment, so it is no code.
std::string in_any_case(std::string_view lowered);

// What a visitor may have meant by `typed` if no code is exactly that, best guess first: its NFC
// form, that without the debris of copying, then both in lower case, and then both in any case.
// Each appears once, and `typed` itself never. `typed` must pass `could_be_code`.
std::vector<std::string> near_spellings(std::string_view typed, const Unicode& unicode);

}  // namespace tinyhop::url
