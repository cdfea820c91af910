#pragma once

#include "domain/link/link_repo.hpp"
#include "infra/db/combiner.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {

struct LinkChange {
  const link::Link* before;  // Null for a new link.
  const link::Link* after;
};

// Called inside the transaction that makes the changes, and may add to it.
using LinkWatcher = std::function<void(Connection&, std::span<const LinkChange>)>;

class DbLinkRepo final : public link::LinkRepo {
 public:
  DbLinkRepo(Database& database, const LinkTables& tables, LinkWatcher watcher = {});

  Result<std::vector<link::Insertion>> insert(std::span<const link::NewLink> links) override;
  Result<std::optional<link::Link>> find(const link::LinkKey& key) override;
  Result<std::vector<link::Link>> modify(std::span<const LinkId> ids,
                                         const link::LinkEdit& edit) override;
  Result<std::vector<url::Code>> release(std::span<const LinkId> ids) override;
  Result<bool> has_made(std::string_view fingerprint) override;
  Result<bool> refresh_outdated() override;
  Result<bool> forget_creations(Instant fingerprints_before, Instant marks_before) override;

 private:
  struct Insert {
    std::span<const link::NewLink> links;
    Result<std::vector<link::Insertion>> outcome = std::vector<link::Insertion>();
  };

  void insert_together(std::span<Insert* const> group);
  Result<void> store(Transaction& transaction, const link::Link& before, const link::Link& after);

  Database& database_;
  const LinkTables& tables_;
  LinkWatcher watcher_;

  // Writes share commits anyway. Creations also share their statements.
  Combiner<Insert> inserts_;
};

}  // namespace tinyhop::db
