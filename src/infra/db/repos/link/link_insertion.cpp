// A new link makes up to three claims, each an insert that a primary key may turn down: on its
// fingerprint, on the reuse slot of its target, and on its code. Nothing is checked first and
// written later, so concurrent transactions need no other lock. A link that loses a claim gives
// back those that it won. Each step is one statement for the whole group.
#include "infra/db/repos/link/link_insertion.hpp"

#include <numeric>

#include "domain/link/footprint.hpp"

namespace tinyhop::db {
namespace {

using link::Insertion;
using link::NewLink;

class GroupInsertion {
 public:
  GroupInsertion(Transaction& transaction, const LinkTables& tables,
                 std::span<const NewLink* const> links)
      : transaction_(transaction), sql_(transaction.sql), tables_(tables), links_(links) {}

  std::vector<Insertion> run() && {
    Members pending(links_.size());
    std::iota(pending.begin(), pending.end(), 0);
    while (!pending.empty()) pending = round(std::move(pending));
    return std::move(outcomes_);
  }

 private:
  using Members = std::vector<std::size_t>;

  // Returns the members that lost to a claim which has turned out to be void.
  Members round(Members winners) {
    const Members repeats = take_losers(winners, claim_fingerprints(winners));
    const Members duplicates = take_losers(winners, claim_targets(winners));
    const Members clashes = take_losers(winners, claim_codes(winners));
    tables_.insert(transaction_, links_of(winners));
    mark_creators(winners);

    release_fingerprints(duplicates);
    release_fingerprints(clashes);
    release_targets(clashes);
    for (const std::size_t member : clashes) outcomes_[member] = {Insertion::Kind::code_taken};

    // Last, because the earlier link may be one of this very group.
    Members again;
    for (const std::size_t member : repeats) {
      if (!replay(member)) again.push_back(member);
    }
    for (const std::size_t member : duplicates) {
      if (!reuse(member)) again.push_back(member);
    }
    return again;
  }

  std::vector<std::int64_t> claim_fingerprints(const Members& members) {
    const std::vector<std::int64_t> claimed = sql_.run_each(
        R"(INSERT INTO creation_keys (fingerprint, link_id, created_at)
           VALUES ($1, $2, $3) ON CONFLICT DO NOTHING)",
        fingerprint_rows(members));
    std::vector<std::int64_t> won;
    for (auto next = claimed.begin(); const std::size_t member : members) {
      won.push_back(links_[member]->fingerprint.empty() ? 1 : *next++);
    }
    return won;
  }

  void release_fingerprints(const Members& members) {
    sql_.run_each(
        "DELETE FROM creation_keys WHERE fingerprint = $1 AND link_id = $2 AND created_at = $3",
        fingerprint_rows(members));
  }

  // A link that is not reusable claims the slot of its own id, which it always wins.
  std::vector<std::int64_t> claim_targets(const Members& members) {
    return LinkTables::insert_targets(sql_, target_rows(members));
  }

  void release_targets(const Members& members) {
    sql_.run_each(R"(DELETE FROM link_targets
                     WHERE target_hash = $1 AND owner_id = $2 AND slot = $3 AND link_id = $4)",
                  target_rows(members));
  }

  std::vector<std::int64_t> claim_codes(const Members& members) {
    std::vector<LinkCode> codes;
    codes.reserve(members.size());
    for (const link::Link* link : links_of(members)) codes.push_back({link, link->key.code()});
    return CodeTable::claim(transaction_, codes);
  }

  void mark_creators(const Members& members) {
    std::vector<Params> rows;
    for (const std::size_t member : members) {
      const NewLink& made = *links_[member];
      if (made.creator_mark)
        rows.push_back({made.link.id, made.creator_mark, made.link.created_at});
    }
    sql_.queue_inserts("INSERT INTO link_creators (link_id, mark, created_at) VALUES ($1, $2, $3)",
                       rows);
  }

  bool replay(std::size_t member) {
    const std::string& fingerprint = links_[member]->fingerprint;
    const auto id = sql_.one("SELECT link_id FROM creation_keys WHERE fingerprint = $1",
                             {fingerprint}, first_column<LinkId>);
    if (!id) return false;
    if (std::optional<link::Link> earlier = LinkTables::load(sql_, *id)) {
      outcomes_[member] = replay_of(std::move(*earlier), links_[member]->link);
      return true;
    }
    sql_.run("DELETE FROM creation_keys WHERE fingerprint = $1 AND link_id = $2",
             {fingerprint, id});
    return false;
  }

  Insertion replay_of(link::Link earlier, const link::Link& sent) {
    // Twice, as lists of values take more room when they are read back.
    const std::size_t expected = 2 * link::footprint_of(sent);
    const std::size_t growth = std::max(link::footprint_of(earlier), expected) - expected;
    if (growth_ + growth > Insertion::max_growth) {
      return {Insertion::Kind::outgrown,
              link::Link{.key = earlier.key, .target = sent.target, .owner = earlier.owner}};
    }
    growth_ += growth;
    return {Insertion::Kind::replayed, std::move(earlier)};
  }

  bool reuse(std::size_t member) {
    const link::Link& wanted = links_[member]->link;
    const std::int64_t hash = tables_.hash_of(wanted.target);
    const LinkId slot = tables_.reuse_slot(wanted);
    const auto id = sql_.one(
        "SELECT link_id FROM link_targets WHERE target_hash = $1 AND owner_id = $2 AND slot = $3",
        {hash, wanted.owner.id, slot}, first_column<LinkId>);
    if (!id) return false;
    std::optional<link::Link> earlier = LinkTables::load(sql_, *id);
    if (earlier && link::stands_in_for(*earlier, wanted)) {
      outcomes_[member] = {Insertion::Kind::reused, std::move(earlier)};
      return true;
    }
    sql_.run(R"(UPDATE link_targets SET slot = link_id
                WHERE target_hash = $1 AND owner_id = $2 AND slot = $3 AND link_id = $4)",
             {hash, wanted.owner.id, slot, id});
    return false;
  }

  [[nodiscard]] std::vector<Params> fingerprint_rows(const Members& members) const {
    std::vector<Params> rows;
    for (const std::size_t member : members) {
      const NewLink& made = *links_[member];
      if (!made.fingerprint.empty()) {
        rows.push_back({made.fingerprint, made.link.id, made.link.created_at});
      }
    }
    return rows;
  }

  [[nodiscard]] std::vector<Params> target_rows(const Members& members) const {
    std::vector<Params> rows;
    for (const std::size_t member : members) {
      const NewLink& made = *links_[member];
      rows.push_back(tables_.target_row(
          made.link, made.reusable ? tables_.reuse_slot(made.link) : made.link.id));
    }
    return rows;
  }

  [[nodiscard]] std::vector<const link::Link*> links_of(const Members& members) const {
    std::vector<const link::Link*> links;
    for (const std::size_t member : members) links.push_back(&links_[member]->link);
    return links;
  }

  static Members take_losers(Members& members, const std::vector<std::int64_t>& won) {
    Members losers;
    for (auto flag = won.begin(); const std::size_t member : std::exchange(members, {})) {
      (*flag++ != 0 ? members : losers).push_back(member);
    }
    return losers;
  }

  Transaction& transaction_;
  Connection& sql_;
  const LinkTables& tables_;
  std::span<const NewLink* const> links_;
  std::vector<Insertion> outcomes_{links_.size()};
  std::size_t growth_ = 0;
};

}  // namespace

std::vector<Insertion> insert_links(Transaction& transaction, const LinkTables& tables,
                                    std::span<const NewLink* const> links) {
  return GroupInsertion(transaction, tables, links).run();
}

}  // namespace tinyhop::db
