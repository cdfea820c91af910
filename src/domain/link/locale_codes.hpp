#pragma once

#include <string_view>

// The codes by which browsers name languages, and sources of countries name countries.
namespace tinyhop::link {

// Whether a browser could send this language: the part of a tag before any hyphen, in lower case.
bool is_language_code(std::string_view code);

// In upper case.
bool is_country_code(std::string_view code);

// Whether a rule's language tag takes a visitor with that `Accept-Language`, of which only the
// first language counts. `de` takes `de-AT`, but `de-at` does not take `de`. Allocates nothing.
bool takes_language(std::string_view tag, std::string_view accept_language);

}  // namespace tinyhop::link
