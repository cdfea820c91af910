#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domain/url/unicode.hpp"

// YOURLS cleans what it is given rather than refuse it, so its clients send a page's raw words.
namespace tinyhop::http::yourls {

// Nothing if no character of it can stand in a code.
std::optional<std::string> yourls_keyword(std::string_view given, const url::Unicode& unicode);

// Without HTML tags, on one line, and no longer than a title may be.
std::string yourls_title(std::string_view given);

}  // namespace tinyhop::http::yourls
