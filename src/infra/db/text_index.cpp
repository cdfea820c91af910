#include "infra/db/text_index.hpp"

#include <fmt/format.h>

#include "infra/db/id_list.hpp"
#include "infra/db/postgres/trigrams.hpp"
#include "infra/db/sqlite/trigrams.hpp"

namespace tinyhop::db {
namespace {

// It ends in two spaces, so that each of its characters starts a run of three.
constexpr std::string_view searched_text = "words || ' ' || lower(target) || '  '";

// How many of the oldest links hold as much text as `count` ordinary ones. The time that indexing
// keeps other writers waiting goes by bytes.
std::int64_t count_within_text(Connection& sql, std::int64_t count) {
  constexpr std::int64_t ordinary_size = 512;
  std::int64_t room = count * ordinary_size;
  std::int64_t fitting = 0;
  sql.run(R"(SELECT CAST(length(words) + length(target) AS BIGINT) FROM links
             WHERE id IN (SELECT link_id FROM link_search_backlog ORDER BY link_id LIMIT $1)
             ORDER BY id)",
          {count}, [&](const Row& row) {
            if (room > 0) ++fitting;
            room -= row.integer(0);
          });
  return room > 0 ? count : fitting;
}

// Taking a link out of the backlog locks it against `withdraw`, so its text stays as it is read.
void index_oldest(Connection& sql, std::int64_t count) {
  const IdList taken(sql.engine(), sql.all(R"(DELETE FROM link_search_backlog WHERE link_id IN (
                                                SELECT link_id FROM link_search_backlog
                                                ORDER BY link_id LIMIT $1)
                                              RETURNING link_id)",
                                           {count}, first_column<LinkId>));
  sql.run(fmt::format("INSERT INTO link_search (rowid, text) SELECT id, {} FROM links WHERE id {}",
                      searched_text, taken.holds("$1")),
          {taken.value()});
}

}  // namespace

// Not by a trigger: Citus allows none, and SQLite would journal each page that each insert touches.
void TextIndex::admit(Connection& sql, std::span<const LinkId> links) {
  std::vector<Params> rows;
  rows.reserve(links.size());
  for (const LinkId link : links) rows.push_back({link});
  sql.queue_inserts("INSERT INTO link_search_backlog (link_id) VALUES ($1)", rows);
}

void TextIndex::admit_all(Connection& sql) {
  sql.run("INSERT INTO link_search_backlog (link_id) SELECT id FROM links");
}

void TextIndex::withdraw(Connection& sql, LinkId link) {
  if (sql.run("DELETE FROM link_search_backlog WHERE link_id = $1", {link}) > 0) return;
  // SQLite keeps no copy of the text, and must be told it again.
  sql.run(sql.engine() == Engine::postgres
              ? "DELETE FROM link_search WHERE rowid = $1"
              : fmt::format(R"(INSERT INTO link_search (link_search, rowid, text)
                               SELECT 'delete', id, {} FROM links WHERE id = $1)",
                            searched_text),
          {link});
}

std::optional<std::vector<LinkId>> TextIndex::candidates(Connection& sql,
                                                         std::span<const std::string> spellings) {
  const auto look_up = sql.engine() == Engine::sqlite ? sqlite::links_with : postgres::links_with;
  // The backlog comes first, so that indexing meanwhile hides no link.
  std::vector<LinkId> links = sql.all("SELECT link_id FROM link_search_backlog LIMIT $1",
                                      {most_candidates}, first_column<LinkId>);
  for (const std::string& spelling : spellings) {
    const std::int64_t room = most_candidates - std::ssize(links);
    const auto more = room > 0 ? look_up(sql, spelling, room) : std::nullopt;
    if (!more || std::ssize(*more) == room) return std::nullopt;
    links.append_range(*more);
  }
  return links;
}

Result<void> TextIndex::catch_up(Duration budget, const std::stop_token& stop) {
  constexpr std::int64_t burst = 1000;
  constexpr std::int64_t share_while_links_arrive = 250;
  const Tick deadline = clock_.tick() + budget;
  bool links_arrive = false;
  for (std::int64_t done = 0; !stop.stop_requested() && clock_.tick() < deadline;) {
    const std::int64_t newest = TRY(newest_waiting());
    if (newest == 0) break;
    const std::int64_t arrived = newest - std::exchange(newest_seen_, newest);
    links_arrive |= arrived != 0;
    if (arrived > burst || (links_arrive && done >= share_while_links_arrive)) break;
    const std::int64_t step = pacer_.is_contended() ? 50 : 250;  // Other writes wait about 8 ms.
    TRY(database_.write([&](Transaction& transaction) {
      index_oldest(transaction.sql, count_within_text(transaction.sql, step));
    }));
    done += step;
    pacer_.rest();
  }
  return {};
}

Result<std::int64_t> TextIndex::newest_waiting() {
  return database_.read([](Connection& sql) {
    return *sql.one("SELECT max(link_id) FROM link_search_backlog", {}, first_column<std::int64_t>);
  });
}

}  // namespace tinyhop::db
