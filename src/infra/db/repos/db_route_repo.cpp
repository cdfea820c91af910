#include "infra/db/repos/db_route_repo.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "infra/db/repos/link_tables.hpp"

namespace tinyhop::db {
namespace {

using link::LinkKey;
using link::RoutePtr;

constexpr int route_target_column = 4;
constexpr int route_code_column = 6;

RoutePtr read_route(const Row& row) {
  link::PackedOptions options = stored_options(row.blob(5));
  return std::make_shared<const link::Route>(link::Route{
      row.get<LinkId>(0), row.get<AccountId>(1), row.get<link::State>(2), link::Bar::none,
      row.maybe<Instant>(3), link::Target::trusted(row.get<std::string>(route_target_column)),
      std::move(options)});
}

// The lookup of some of `keys`, named by their positions.
struct RouteLookup {
  using Positions = std::vector<std::size_t>;

  void read_table(const Positions& positions) {
    std::vector<Params> sets;
    sets.reserve(positions.size());
    for (const std::size_t at : positions) sets.push_back({keys[at].code(), keys[at].domain()});
    sql.run_each(
        R"(SELECT link_id, owner_id, state, expires_at, target, options
           FROM codes WHERE code = $1 AND domain = $2)",
        sets, [&](std::size_t set, const Row& row) { routes[positions[set]] = read_route(row); });
  }

  // PostgreSQL's index-only scan. It spends more on starting a statement than on a row, so each
  // asks for many codes of one domain. Returns those that are too long for the index.
  Positions read_index(Positions positions) {
    constexpr std::size_t most_codes = 32;
    const std::size_t width = std::bit_ceil(std::min(positions.size(), most_codes));
    std::ranges::sort(positions, {}, [&](std::size_t at) { return keys[at].domain(); });
    std::vector<Positions> groups;
    std::vector<Params> sets;
    for (std::string_view domain; const std::size_t at : positions) {
      if (groups.empty() || groups.back().size() == width || keys[at].domain() != domain) {
        domain = keys[at].domain();
        groups.emplace_back();
        sets.emplace_back(1 + width, keys[at].code()).front() = domain;  // Padded with repeats.
      }
      groups.back().push_back(at);
      sets.back()[groups.back().size()] = keys[at].code();
    }

    Positions too_long;
    sql.run_each(select_from_index(width), sets, [&](std::size_t set, const Row& row) {
      const std::string_view code = row.text(route_code_column);
      for (const std::size_t at : groups[set]) {
        if (keys[at].code() != code) continue;
        if (row.is_null(route_target_column)) {
          too_long.push_back(at);
        } else {
          routes[at] = read_route(row);
        }
      }
    });
    return too_long;
  }

  static std::string select_from_index(std::size_t codes) {
    std::string text =
        R"(SELECT link_id, owner_id, state, expires_at, short_target, short_options, code
           FROM codes WHERE domain = $1 AND code IN ($2)";
    for (std::size_t code = 2; code <= codes; ++code) text += ", $" + std::to_string(code + 1);
    return text + ')';
  }

  Connection& sql;
  std::span<const LinkKey> keys;
  std::vector<RoutePtr> routes{keys.size()};
};

}  // namespace

std::vector<RoutePtr> DbRouteRepo::read(Connection& sql, std::span<const LinkKey> keys) {
  RouteLookup::Positions left(keys.size());
  std::iota(left.begin(), left.end(), 0);
  RouteLookup lookup{sql, keys};
  if (sql.engine() == Engine::postgres) left = lookup.read_index(std::move(left));
  lookup.read_table(left);
  return std::move(lookup.routes);
}

std::vector<Result<RoutePtr>> DbRouteRepo::find(std::span<const LinkKey> keys) {
  log_.debug("looking up codes", {{"count", keys.size()}});
  auto routes = database_.read([&](Connection& sql) { return read(sql, keys); });
  if (!routes) return std::vector<Result<RoutePtr>>(keys.size(), routes.error());
  return {std::make_move_iterator(routes->begin()), std::make_move_iterator(routes->end())};
}

}  // namespace tinyhop::db
