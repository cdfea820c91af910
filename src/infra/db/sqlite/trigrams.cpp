#include "infra/db/sqlite/trigrams.hpp"

#include "domain/base/utf8.hpp"

namespace tinyhop::db::sqlite {
namespace {

// Each run of three characters as a quoted string, which FTS5 joins with AND.
std::string all_trigrams_of(std::string_view text) {
  constexpr std::size_t most_trigrams = 32;
  std::string expression;
  for (std::size_t count = 0; count < most_trigrams; ++count, utf8::take(text)) {
    std::string_view rest = text;
    if (!utf8::take(rest) || !utf8::take(rest) || !utf8::take(rest)) break;
    expression += '"';
    for (const char c : text.substr(0, text.size() - rest.size())) {
      expression.append(c == '"' ? 2 : 1, c);
    }
    expression += "\" ";
  }
  return expression;
}

}  // namespace

std::optional<std::vector<LinkId>> links_with(Connection& sql, std::string_view text,
                                              std::int64_t limit) {
  if (!utf8::is_printable(text)) return std::nullopt;
  if (utf8::length(text) < 3) {
    return sql.all(R"(SELECT doc FROM link_search_runs
                      WHERE term >= $1 AND term <= $1 || char(0x10FFFF) LIMIT $2)",
                   {text, limit}, first_column<LinkId>);
  }
  return sql.all("SELECT rowid FROM link_search WHERE link_search MATCH $1 LIMIT $2",
                 {all_trigrams_of(text), limit}, first_column<LinkId>);
}

}  // namespace tinyhop::db::sqlite
