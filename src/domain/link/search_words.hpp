#pragma once

#include <string>

#include "domain/link/link.hpp"
#include "domain/url/unicode.hpp"

namespace tinyhop::link {

// What a search finds the link by, besides its target as it is stored: its codes, title and tags,
// its other targets, and each target as people read it. In lower case, a line for each.
std::string search_words_of(const Link& link, const url::Unicode& unicode);

}  // namespace tinyhop::link
