#include "infra/db/repos/link/db_link_search_repo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "domain/base/ascii.hpp"
#include "infra/db/id_list.hpp"
#include "infra/db/like_pattern.hpp"
#include "infra/db/repos/link/link_page.hpp"
#include "infra/db/text_index.hpp"

namespace tinyhop::db {
namespace {

using link::LinkFilter;
using link::Order;

// A statement put together from fixed pieces. Users' text only ever becomes a parameter.
struct Query {
  std::string sql;
  Params params{};
  std::deque<std::string> texts{};  // That parameters borrow.

  std::string bind(Value value) {
    params.push_back(value);
    return '$' + std::to_string(params.size());
  }

  std::string bind_copy(std::string text) { return bind(texts.emplace_back(std::move(text))); }

  template <class... Args>
  void require(fmt::format_string<Args...> condition, Args&&... args) {
    sql += " AND " + fmt::format(condition, std::forward<Args>(args)...);
  }
};

// The table that a list is read from first, and so the index that it walks. SQLite keeps the order
// of a CROSS JOIN.
struct Plan {
  std::string_view from;
  std::string_view join;
  std::string_view owner;
  std::string_view newest;
};

Plan plan_for(const LinkFilter& filter, Order order, bool ids_are_known) {
  constexpr Plan by_link{"links l CROSS JOIN link_totals t", "", "l.owner_id",
                         "l.created_at, l.id"};
  // A unary plus keeps an index of all the links from winning over a way to a few.
  if (ids_are_known) return {by_link.from, "", "+l.owner_id", "+l.created_at, l.id"};
  if (!filter.tag.empty()) {
    return {"link_tags g CROSS JOIN links l CROSS JOIN link_totals t", "l.id = g.link_id",
            "g.owner_id", "g.created_at, g.link_id"};
  }
  // These have a small index each, which is in order only for one owner, if at all.
  const bool is_unusual =
      filter.state.value_or(link::State::live) != link::State::live || filter.has_options;
  if (filter.expired_by || (is_unusual && !filter.owner)) {
    return {by_link.from, "", by_link.owner, "+l.created_at, l.id"};
  }
  if (order == Order::newest || is_unusual || !filter.domain.value_or("").empty()) return by_link;
  return {"link_totals t CROSS JOIN links l", "", "t.owner_id", ""};
}

void require_state(Query& query, const LinkFilter& filter) {
  if (!filter.state) {
    query.require("l.state <> {}", static_cast<int>(link::State::deleted));
  } else if (*filter.state == link::State::live) {
    query.require("l.state = 0");
  } else {
    // The first term is the condition of the index `links_not_live`.
    query.require("l.state <> 0 AND l.state = {}", query.bind(*filter.state));
  }
  if (filter.expired_by) query.require("l.expires_at <= {}", query.bind(*filter.expired_by));
  if (filter.has_options) query.require("l.options IS NOT NULL");
}

void require_domain(Query& query, const std::string& domain) {
  if (!domain.empty()) query.require("l.domain <> ''");  // The condition of the indexes.
  query.require("l.domain = {}", query.bind(domain));
}

std::vector<LinkId> links_with_codes(Connection& sql, const LinkFilter& filter) {
  std::vector<Params> codes;
  codes.reserve(filter.codes.size());
  for (const std::string& code : filter.codes) codes.push_back({code});
  std::vector<LinkId> links;
  sql.run_each("SELECT link_id FROM codes WHERE code = $1", codes,
               [&](std::size_t /*code*/, const Row& row) { links.push_back(row.get<LinkId>(0)); });
  return links;
}

// A few links among which all that match are, if the index of codes or of text can name them.
std::optional<std::vector<LinkId>> candidates_for(Connection& sql, const LinkFilter& filter) {
  constexpr std::size_t most_lookups = 3;
  if (!filter.codes.empty()) return links_with_codes(sql, filter);
  if (filter.words.empty()) return std::nullopt;
  // The index has everyone's links, so an owner's few are quicker read than looked up.
  if (filter.owner && LinkTables::count(sql, *filter.owner) < TextIndex::most_candidates)
    return std::nullopt;
  std::vector<link::SearchWord> words = filter.words;
  std::ranges::sort(words, std::greater(), [](const auto& word) { return word.text.size(); });
  for (const auto& [text, in_target] : words | std::views::take(most_lookups)) {
    const std::array spellings{text, in_target};
    auto ids = TextIndex::candidates(sql, std::span(spellings).first(text == in_target ? 1 : 2));
    if (ids) return ids;
  }
  return std::nullopt;
}

void require_word(Query& query, const link::SearchWord& word, Engine engine) {
  const bool like_ignores_case = engine == Engine::sqlite;
  query.require(R"((l.words LIKE {} ESCAPE '\' OR l.target {} {} ESCAPE '\'))",
                query.bind_copy(like_pattern(word.text)), like_ignores_case ? "LIKE" : "ILIKE",
                query.bind_copy(like_pattern(word.in_target)));
}

}  // namespace

Result<account::Page<link::Link>> DbLinkSearchRepo::list(const LinkFilter& filter, Order order,
                                                         link::Cursor after, std::size_t limit) {
  return database_.read([&](Connection& sql) { return list(sql, filter, order, after, limit); });
}

account::Page<link::Link> DbLinkSearchRepo::list(Connection& sql, const LinkFilter& filter,
                                                 Order order, link::Cursor after,
                                                 std::size_t limit) const {
  std::optional<IdList> among;
  if (const auto ids = candidates_for(sql, filter)) among.emplace(sql.engine(), *ids);
  const Plan plan = plan_for(filter, order, filter.target || among);
  Query query{LinkTables::select(plan.from)};
  if (!plan.join.empty()) query.require("{}", plan.join);
  const std::string owner = filter.owner ? query.bind(*filter.owner) : "";
  if (filter.owner) query.require("{} = {}", plan.owner, owner);
  require_state(query, filter);
  if (filter.domain) require_domain(query, *filter.domain);

  if (filter.target) {
    query.require("l.id IN (SELECT link_id FROM link_targets WHERE target_hash = {} {})",
                  query.bind(tables_.hash_of(*filter.target)),
                  filter.owner ? "AND owner_id = " + owner : "");
    query.require("l.target = {}", query.bind(filter.target->url()));
  }
  if (!filter.tag.empty() && !plan.join.empty()) {
    query.require("g.tag = {}", query.bind(filter.tag));
  } else if (!filter.tag.empty()) {
    query.require(R"(EXISTS (SELECT 1 FROM link_tags g
                             WHERE g.owner_id = l.owner_id AND g.tag = {}
                               AND g.created_at = l.created_at AND g.link_id = l.id))",
                  query.bind(filter.tag));
  }
  if (among) query.require("l.id {}", among->holds(query.bind(among->value())));
  for (const link::SearchWord& word : filter.words) require_word(query, word, sql.engine());

  std::string_view columns = order == Order::newest ? plan.newest : "t.clicks, t.link_id";
  query.require("({}) < ({}, {})", columns, query.bind(after.rank), query.bind(after.id));
  const std::string_view rank = ascii::take_until(columns, ',');
  query.sql += fmt::format(" ORDER BY {} DESC,{} DESC", rank, columns);
  return read_link_page(sql, {std::move(query.sql), std::move(query.params), limit});
}

Result<account::Page<link::Link>> DbLinkSearchRepo::scan(LinkId after, std::size_t limit) {
  const std::string query =
      LinkTables::select("links l CROSS JOIN link_totals t") + " AND l.id > $1 ORDER BY l.id";
  return database_.read(
      [&](Connection& sql) { return read_link_page(sql, {query, {after}, limit}); });
}

Result<std::vector<LinkId>> DbLinkSearchRepo::owned_by(AccountId owner, std::size_t limit) {
  return database_.read([&](Connection& sql) {
    return sql.all("SELECT id FROM links WHERE owner_id = $1 LIMIT $2", {owner, limit},
                   first_column<LinkId>);
  });
}

Result<std::vector<LinkId>> DbLinkSearchRepo::by_same_creator(LinkId link) {
  return database_.read([&](Connection& sql) {
    const auto mark = sql.one("SELECT mark FROM link_creators WHERE link_id = $1", {link},
                              first_column<std::int64_t>);
    return sql.all("SELECT link_id FROM link_creators WHERE mark = $1 ORDER BY link_id", {mark},
                   first_column<LinkId>);
  });
}

// Hops along the index from one tag to the next, rather than reading every tagged link.
Result<std::vector<std::string>> DbLinkSearchRepo::tags_of(AccountId owner, std::size_t limit) {
  return database_.read([&](Connection& sql) {
    std::vector<std::string> tags;
    while (tags.size() < limit) {
      auto next = sql.one(
          "SELECT tag FROM link_tags WHERE owner_id = $1 AND tag > $2 ORDER BY tag LIMIT 1",
          {owner, tags.empty() ? std::string_view() : tags.back()}, first_column<std::string>);
      if (!next) break;
      tags.push_back(std::move(*next));
    }
    return tags;
  });
}

}  // namespace tinyhop::db
