#include "infra/db/repos/link/db_link_repo.hpp"

#include <ranges>

#include "domain/link/services/link_rules.hpp"
#include "infra/db/repos/account/audit_table.hpp"
#include "infra/db/repos/link/link_insertion.hpp"

namespace tinyhop::db {
namespace {

constexpr std::size_t creations_per_group = 64;

// The update changes nothing, but holds the row against other writers on any engine.
std::optional<link::Link> load_locked(Connection& sql, LinkId id) {
  sql.run("UPDATE links SET changed_at = changed_at WHERE id = $1", {id});
  return LinkTables::load(sql, id);
}

std::vector<LinkChange> creations_among(std::span<const link::NewLink* const> links,
                                        std::span<const link::Insertion> insertions) {
  std::vector<LinkChange> creations;
  for (const auto& [link, insertion] : std::views::zip(links, insertions)) {
    if (insertion.kind == link::Insertion::Kind::inserted) {
      creations.push_back({nullptr, &link->link});
    }
  }
  return creations;
}

}  // namespace

DbLinkRepo::DbLinkRepo(Database& database, const LinkTables& tables, LinkWatcher watcher)
    : database_(database),
      tables_(tables),
      watcher_(std::move(watcher)),
      inserts_(database.driver().capacity(Driver::Use::writing), creations_per_group,
               [this](auto group) { insert_together(group); }) {}

Result<std::vector<link::Insertion>> DbLinkRepo::insert(std::span<const link::NewLink> links) {
  Insert insert{links};
  // A large batch is a group already, and many of them in one commit would hold the writer long.
  if (links.size() > creations_per_group) {
    insert_together(std::array{&insert});
  } else {
    inserts_.submit(insert);
  }
  return std::move(insert.outcome);
}

void DbLinkRepo::insert_together(std::span<Insert* const> group) {
  std::vector<const link::NewLink*> links;
  for (const Insert* insert : group) {
    for (const link::NewLink& link : insert->links) links.push_back(&link);
  }
  auto outcomes = database_.write([&](Transaction& transaction) {
    std::vector<link::Insertion> insertions = insert_links(transaction, tables_, links);
    if (watcher_) watcher_(transaction.sql, creations_among(links, insertions));
    return insertions;
  });

  for (std::size_t done = 0; Insert* insert : group) {
    if (outcomes) {
      const auto first = std::make_move_iterator(outcomes->begin()) + done;
      insert->outcome = std::vector(first, first + insert->links.size());
      done += insert->links.size();
    } else if (outcomes.is(Fault::internal) && group.size() > 1) {
      insert_together(std::array{insert});  // So that one caller's failure is its own.
    } else {
      insert->outcome = outcomes.error();
    }
  }
}

Result<std::optional<link::Link>> DbLinkRepo::find(const link::LinkKey& key) {
  return database_.read([&](Connection& sql) {
    const auto id = sql.one("SELECT link_id FROM codes WHERE code = $1 AND domain = $2",
                            {key.code(), key.domain()}, first_column<LinkId>);
    return id ? LinkTables::load(sql, *id) : std::nullopt;
  });
}

Result<std::vector<link::Link>> DbLinkRepo::modify(std::span<const LinkId> ids,
                                                   const link::LinkEdit& edit) {
  return database_.write([&](Transaction& transaction) -> Result<std::vector<link::Link>> {
    std::vector<link::Link> links;
    for (const LinkId id : ids) {
      const std::optional<link::Link> before = load_locked(transaction.sql, id);
      if (!before) continue;
      link::Link& after = links.emplace_back(*before);
      if (const std::optional<account::AuditEntry> entry = TRY(edit(after))) {
        TRY(store(transaction, *before, after));
        append_audit(transaction, *entry);
        if (watcher_) watcher_(transaction.sql, std::array{LinkChange{&*before, &after}});
      }
    }
    return links;
  });
}

Result<void> DbLinkRepo::store(Transaction& transaction, const link::Link& before,
                               const link::Link& after) {
  if (after.state == link::State::purged) {
    tables_.erase(transaction, before);
    return {};
  }
  const bool has_new_code = !std::ranges::contains(before.keys(), after.key);
  const LinkCode code{&after, after.key.code()};
  if (has_new_code && CodeTable::claim(transaction, {&code, 1}).front() == 0) {
    return link::code_taken(after.key.code());
  }
  tables_.update(transaction, before, after);
  return {};
}

Result<std::vector<url::Code>> DbLinkRepo::release(std::span<const LinkId> ids) {
  return database_.write([&](Transaction& transaction) {
    std::vector<url::Code> freed;
    for (const LinkId id : ids) {
      const std::optional<link::Link> link = load_locked(transaction.sql, id);
      if (!link || link->state != link::State::retired || !link->has_generated_code) continue;
      tables_.erase(transaction, *link);
      transaction.sql.run("DELETE FROM codes WHERE code = $1 AND domain = $2",
                          {link->key.code(), link->key.domain()});
      freed.push_back(url::Code::trusted(std::string(link->key.code())));
    }
    return freed;
  });
}

Result<bool> DbLinkRepo::has_made(std::string_view fingerprint) {
  return database_.read([&](Connection& sql) {
    return sql
        .one("SELECT 1 FROM creation_keys WHERE fingerprint = $1", {fingerprint},
             first_column<bool>)
        .has_value();
  });
}

Result<bool> DbLinkRepo::refresh_outdated() {
  constexpr std::int64_t links_per_step = 50;
  const std::vector<LinkId> ids = TRY(database_.read([&](Connection& sql) {
    return sql.all("SELECT link_id FROM outdated_links ORDER BY link_id LIMIT $1", {links_per_step},
                   first_column<LinkId>);
  }));
  if (ids.empty()) return false;
  return database_.write([&](Transaction& transaction) {
    for (const LinkId id : ids) {
      if (transaction.sql.run("DELETE FROM outdated_links WHERE link_id = $1", {id}) == 0) continue;
      if (const auto link = load_locked(transaction.sql, id)) tables_.refresh(transaction, *link);
    }
    return true;
  });
}

Result<bool> DbLinkRepo::forget_creations(Instant fingerprints_before, Instant marks_before) {
  constexpr std::int64_t rows_per_step = 1000;
  return database_.write([&](Transaction& transaction) {
    const std::int64_t fingerprints = transaction.sql.run(
        R"(DELETE FROM creation_keys WHERE fingerprint IN
             (SELECT fingerprint FROM creation_keys WHERE created_at < $1 LIMIT $2))",
        {fingerprints_before, rows_per_step});
    const std::int64_t marks = transaction.sql.run(
        R"(DELETE FROM link_creators WHERE link_id IN
             (SELECT link_id FROM link_creators WHERE created_at < $1 LIMIT $2))",
        {marks_before, rows_per_step});
    return std::max(fingerprints, marks) == rows_per_step;
  });
}

}  // namespace tinyhop::db
