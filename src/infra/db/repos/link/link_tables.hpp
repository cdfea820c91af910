#pragma once

#include <optional>
#include <span>
#include <string>

#include "domain/base/crypto.hpp"
#include "domain/link/link.hpp"
#include "domain/url/unicode.hpp"
#include "infra/db/database.hpp"
#include "infra/db/repos/link/code_table.hpp"

namespace tinyhop::db {

// How a link is laid out in rows. `links` holds the truth; `codes`, `link_tags` and `link_targets`
// are derived from it, each ordered for one kind of question, and change in the same transaction.
class LinkTables {
 public:
  LinkTables(const Hasher& hasher, const url::Unicode& unicode)
      : hasher_(hasher), unicode_(unicode) {}

  // A query for `read`. In `from`, `links` is named l and `link_totals` t, and they are joined
  // here.
  static std::string select(std::string_view from);
  static link::Link read(const Row& row);
  static std::optional<link::Link> load(Connection& sql, LinkId id);

  // In any state.
  static std::int64_t count(Connection& sql, AccountId owner);

  // The rows of new links whose codes have been claimed, except those in `link_targets`.
  void insert(Transaction& transaction, std::span<const link::Link* const> links) const;

  // Its code must have been claimed.
  void update(Transaction& transaction, const link::Link& before, const link::Link& after) const;

  // Brings what the link is found by up to date, after a migration.
  void refresh(Transaction& transaction, const link::Link& link) const;

  // Leaves its codes, leading nowhere.
  void erase(Transaction& transaction, const link::Link& link) const;

  // For each link, its row in `link_targets` at `slot`, or else at its own id.
  [[nodiscard]] Params target_row(const link::Link& link, std::optional<LinkId> slot = {}) const;
  static std::vector<std::int64_t> insert_targets(Connection& sql, std::span<const Params> rows);

  [[nodiscard]] std::int64_t hash_of(const url::Target& target) const;

  // The slot in `link_targets` of the link that is reused on this one's domain. It is no link's id.
  [[nodiscard]] LinkId reuse_slot(const link::Link& link) const;

 private:
  void rewrite_row(Connection& sql, const link::Link& link) const;
  void unindex(Connection& sql, const link::Link& link) const;

  const Hasher& hasher_;
  const url::Unicode& unicode_;
  CodeTable codes_{unicode_};
};

}  // namespace tinyhop::db
