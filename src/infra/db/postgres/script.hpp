#pragma once

#include <string_view>
#include <vector>

namespace tinyhop::db::postgres {

// Splits at each semicolon that is not in a `--` comment, in quotes or between two `$$`. The pieces
// make up the whole script, so the last may hold no statement.
std::vector<std::string_view> statements_of(std::string_view script);

}  // namespace tinyhop::db::postgres
