#include "infra/text/csv.hpp"

#include <utility>

namespace tinyhop::text {
namespace {

// Also after apostrophes of its own, so that the one which is added can be told from them.
bool needs_formula_guard(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of('\'');
  return start != cell.npos && std::string_view("=+-@\t\r").contains(cell[start]);
}

bool needs_quotes(std::string_view cell) {
  unsigned char found = 0;  // Without an early exit, the loop is vectorised.
  for (const char c : cell) {
    found |= (c == ',') | (c == ';') | (c == '\t') | (c == '"') | (c == '\r') | (c == '\n');
  }
  return found != 0;
}

}  // namespace

std::string csv_row(std::initializer_list<std::string_view> cells) {
  std::string row;
  append_csv_row(row, cells);
  return row;
}

void append_csv_row(std::string& text, std::span<const std::string_view> cells) {
  for (bool first = true; const std::string_view cell : cells) {
    if (!std::exchange(first, false)) text += ',';
    const bool quoted = needs_quotes(cell);
    if (quoted) text += '"';
    if (needs_formula_guard(cell)) text += '\'';
    if (quoted) {
      for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
      text += '"';
    } else {
      text += cell;
    }
  }
  text += "\r\n";
}

std::string_view without_formula_guard(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && needs_formula_guard(cell) ? 1 : 0);
}

}  // namespace tinyhop::text
