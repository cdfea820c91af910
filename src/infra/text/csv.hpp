#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tinyhop::text {

// An RFC 4180 line. A cell that a spreadsheet would take for a formula gains a leading apostrophe.
std::string csv_row(std::initializer_list<std::string_view> cells);
void append_csv_row(std::string& text, std::span<const std::string_view> cells);

// The cell as it was before it gained that apostrophe.
std::string_view without_formula_guard(std::string_view cell);

}  // namespace tinyhop::text
