// Codes and hashes of targets fall all over their indexes. Each batch visits them in the index's
// order, so that a page is read and written once rather than once for each of its rows.
#include "infra/db/repos/link/db_transfer_repo.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "infra/db/repos/link/link_page.hpp"
#include "infra/db/repos/redirect/db_entry_repo.hpp"

namespace tinyhop::db {
namespace {

using link::Link;

std::vector<LinkCode> sorted_codes_of(std::span<const Link* const> links) {
  std::vector<LinkCode> codes;
  codes.reserve(links.size());
  for (const Link* link : links) {
    codes.push_back({link, link->key.code()});
    for (const std::string& alias : link->aliases) codes.push_back({link, alias});
  }
  std::ranges::sort(codes, {}, &LinkCode::code);
  return codes;
}

// Keeps the parameters of a large batch from all being in memory at once.
template <class Item>
void in_slices(std::span<const Item> items, const auto& work) {
  constexpr std::size_t slice_size = 1000;
  for (std::size_t first = 0; first < items.size(); first += slice_size) {
    work(items.subspan(first, std::min(slice_size, items.size() - first)));
  }
}

using OwnedTarget = std::pair<std::int64_t, AccountId>;  // The target by its hash.

// For each, the hashes of its links' descriptions. It takes two steps, because Citus keeps
// `link_targets` apart from `links`.
std::vector<std::set<std::size_t>> descriptions_at(Connection& sql,
                                                   const std::vector<OwnedTarget>& targets) {
  std::vector<Params> keys;
  keys.reserve(targets.size());
  for (const auto& [hash, owner] : targets) keys.push_back({hash, owner});
  std::vector<std::pair<std::size_t, LinkId>> links;
  sql.run_each(
      "SELECT link_id FROM link_targets WHERE target_hash = $1 AND owner_id = $2", keys,
      [&](std::size_t index, const Row& row) { links.emplace_back(index, row.get<LinkId>(0)); });

  std::vector<std::set<std::size_t>> hashes(targets.size());
  in_slices(std::span(std::as_const(links)), [&](auto slice) {
    std::vector<Params> ids;
    for (const auto& link : slice) ids.push_back({link.second});
    sql.run_each(R"(SELECT l.domain, l.title, l.tags, t.imported_clicks
                    FROM links l JOIN link_totals t ON t.link_id = l.id WHERE l.id = $1)",
                 ids, [&](std::size_t index, const Row& row) {
                   const transfer::Description description{
                       row.get<std::string>(0), row.get<std::string>(1),
                       ascii::split(row.text(2), '\n'), row.integer(3)};
                   hashes[slice[index].first].insert(description.hash());
                 });
  });
  return hashes;
}

}  // namespace

Result<void> DbTransferRepo::prepare_for_one_pass() {
  is_one_pass_ = true;
  return database_.read([](Connection& sql) {
    if (sql.engine() == Engine::sqlite) sql.run_script("PRAGMA mmap_size = 0");
  });
}

Result<std::vector<std::optional<transfer::Holder>>> DbTransferRepo::holders(
    std::span<const link::LinkKey> keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t at) -> const auto& { return keys[at].text(); });
  std::vector<link::LinkKey> sorted;
  sorted.reserve(keys.size());
  for (const std::size_t at : order) sorted.push_back(keys[at]);

  const auto entries =
      TRY(database_.read([&](Connection& sql) { return DbEntryRepo::read(sql, sorted); }));
  std::vector<std::optional<transfer::Holder>> found(keys.size());
  for (auto at = order.begin(); const redirect::EntryPtr& entry : entries) {
    if (entry) found[*at] = transfer::Holder{entry->owner, entry->target};
    ++at;
  }
  return found;
}

Result<std::vector<bool>> DbTransferRepo::have_twins(std::span<const Link* const> links) {
  std::vector<Params> rows;
  for (const Link* link : links) rows.push_back({tables_.hash_of(link->target), link->owner.id});
  return database_.read([&](Connection& sql) {
    std::vector<bool> found(links.size());
    sql.run_each(
        "SELECT link_id FROM link_targets WHERE target_hash = $1 AND owner_id = $2 LIMIT 1", rows,
        [&](std::size_t index, const Row& /*row*/) { found[index] = true; });

    std::map<OwnedTarget, std::vector<std::size_t>> described;
    for (std::size_t index = 0; index < links.size(); ++index) {
      const Link& link = *links[index];
      if (!found[index] || transfer::Description::of(link).is_empty()) continue;
      described[{tables_.hash_of(link.target), link.owner.id}].push_back(index);
    }
    const auto stored = descriptions_at(sql, {std::from_range, std::views::keys(described)});
    for (auto hashes = stored.begin(); const auto& indexes : std::views::values(described)) {
      for (const std::size_t index : indexes) {
        found[index] = hashes->contains(transfer::Description::of(*links[index]).hash());
      }
      ++hashes;
    }
    return found;
  });
}

Result<void> DbTransferRepo::store(std::span<const Link* const> links) {
  const std::vector<LinkCode> codes = sorted_codes_of(links);
  std::vector<Params> targets;
  for (const Link* link : links) targets.push_back(tables_.target_row(*link));
  std::ranges::sort(targets, {},
                    [](const Params& row) { return std::get<std::int64_t>(row[0].content); });

  return database_.write([&](Transaction& transaction) -> Result<void> {
    watch_other_writers(transaction.sql);
    bool all_free = true;
    in_slices(std::span(codes), [&](auto slice) {
      all_free = all_free && !std::ranges::contains(CodeTable::claim(transaction, slice), 0);
    });
    if (!all_free) return Error{Fault::code_taken, "a code was taken meanwhile"};
    LinkTables::insert_targets(transaction.sql, targets);
    in_slices(links, [&](auto slice) { tables_.insert(transaction, slice); });
    return {};
  });
}

// Every commit writes most of the pages of `codes` anew, so few large ones are far faster.
std::size_t DbTransferRepo::batch_size(bool is_core_contended) const {
  return writes_alone_ && !is_core_contended ? 65'536 : 4096;
}

void DbTransferRepo::watch_other_writers(Connection& sql) {
  if (!is_one_pass_ || sql.engine() != Engine::sqlite) return;
  const auto version = sql.one("PRAGMA data_version", {}, first_column<std::int64_t>);
  writes_alone_ = std::exchange(data_version_, version) == version;
}

Result<std::vector<Link>> DbTransferRepo::page(std::optional<AccountId> owner, link::Cursor after) {
  PageQuery query{.sql = LinkTables::select("links l CROSS JOIN link_totals t"),
                  .params = {after.id},
                  .rows = 250,
                  .bytes = std::size_t{256} << 10U};
  if (owner) {
    query.sql +=
        " AND l.owner_id = $2 AND (l.created_at, l.id) > ($3, $1) ORDER BY l.created_at, l.id";
    query.params.insert(query.params.end(), {owner, after.rank});
  } else {
    query.sql += " AND l.id > $1 ORDER BY l.id";
  }
  return database_.read([&](Connection& sql) { return read_link_page(sql, query).items; });
}

}  // namespace tinyhop::db
