#include "infra/db/postgres/script.hpp"

#include <array>
#include <utility>

namespace tinyhop::db::postgres {
namespace {

// The length of the comment or quotation that `text` starts with, or else 1.
std::size_t first_token_size(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> brackets{
      {{"--", "\n"}, {"'", "'"}, {"\"", "\""}, {"$$", "$$"}}};
  for (const auto& [opening, closing] : brackets) {
    if (!text.starts_with(opening)) continue;
    const std::size_t end = text.find(closing, opening.size());
    return end == std::string_view::npos ? text.size() : end + closing.size();
  }
  return 1;
}

}  // namespace

std::vector<std::string_view> statements_of(std::string_view script) {
  std::vector<std::string_view> statements;
  while (!script.empty()) {
    std::size_t end = 0;
    while (end < script.size() && script[end] != ';') end += first_token_size(script.substr(end));
    statements.push_back(script.substr(0, end + 1));
    script.remove_prefix(statements.back().size());
  }
  return statements;
}

}  // namespace tinyhop::db::postgres
