#include "infra/db/postgres/trigrams.hpp"

#include "infra/db/id_list.hpp"
#include "infra/db/like_pattern.hpp"

namespace tinyhop::db::postgres {
namespace {

// pg_trgm indexes only letters and digits. With none to look up, it would read the whole index.
bool has_trigrams(Connection& sql, std::string_view text) {
  return *sql.one(R"(SELECT $1 COLLATE "default"
                            ~ '[[:alnum:]]{3}|[^[:alnum:]][[:alnum:]]|[[:alnum:]]{2}[^[:alnum:]]')",
                  {text}, first_column<bool>);
}

// The index finds every match before it gives the first, so their number is judged from a sample.
bool has_many_matches(Connection& sql, std::string_view pattern, std::int64_t many) {
  constexpr std::int64_t places = 20;
  constexpr std::int64_t links_at_each = 100;
  const auto last = *sql.one("SELECT max(rowid) FROM link_search", {}, first_column<std::int64_t>);
  if (last < many) return false;
  std::vector<LinkId> sample;
  sample.reserve(places * links_at_each);
  for (std::int64_t count = 0; count < places * links_at_each; ++count) {
    sample.push_back(LinkId{last * (count / links_at_each) / places + count % links_at_each});
  }
  const IdList ids(sql.engine(), sample);
  // IS TRUE keeps the index of text out of it.
  const auto matches = *sql.one(
      "SELECT count(*) FROM link_search WHERE (text LIKE $1) IS TRUE AND rowid " + ids.holds("$2"),
      {pattern, ids.value()}, first_column<std::int64_t>);
  return matches >= 5 && matches * last / std::ssize(sample) >= many;
}

}  // namespace

std::optional<std::vector<LinkId>> links_with(Connection& sql, std::string_view text,
                                              std::int64_t limit) {
  const std::string pattern = like_pattern(text);
  if (!has_trigrams(sql, text) || has_many_matches(sql, pattern, limit)) return std::nullopt;
  return sql.all("SELECT rowid FROM link_search WHERE text LIKE $1 LIMIT $2", {pattern, limit},
                 first_column<LinkId>);
}

}  // namespace tinyhop::db::postgres
