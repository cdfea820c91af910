#include "infra/db/postgres/trigrams.hpp"

#include "infra/db/like_pattern.hpp"

namespace tinyhop::db::postgres {
namespace {

// pg_trgm indexes only letters and digits. With none to look up, it would read the whole index.
bool has_trigrams(Connection& sql, std::string_view text) {
  return *sql.one(R"(SELECT $1 COLLATE "default"
                            ~ '[[:alnum:]]{3}|[^[:alnum:]][[:alnum:]]|[[:alnum:]]{2}[^[:alnum:]]')",
                  {text}, first_column<bool>);
}

// The index finds every match before it gives the first, so a text is first tried on the newest
// links. IS TRUE keeps the index out of that.
bool is_common(Connection& sql, std::string_view pattern) {
  return *sql.one(R"(SELECT count(*) >= 10 FROM link_search
                     WHERE rowid > (SELECT max(rowid) FROM link_search) - 2000
                       AND (text LIKE $1) IS TRUE)",
                  {pattern}, first_column<bool>);
}

}  // namespace

std::optional<std::vector<LinkId>> links_with(Connection& sql, std::string_view text,
                                              std::int64_t limit) {
  const std::string pattern = like_pattern(text);
  if (!has_trigrams(sql, text) || is_common(sql, pattern)) return std::nullopt;
  return sql.all("SELECT rowid FROM link_search WHERE text LIKE $1 LIMIT $2", {pattern, limit},
                 first_column<LinkId>);
}

}  // namespace tinyhop::db::postgres
