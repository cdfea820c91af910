#pragma once

#include "domain/transfer/transfer_repo.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {

class DbTransferRepo final : public transfer::TransferRepo {
 public:
  DbTransferRepo(Database& database, const LinkTables& tables)
      : database_(database), tables_(tables) {}

  // For a command with one thread. SQLite then reads the file rather than map it, so that the
  // pages passed do not stay in memory, and takes large batches while nobody else writes.
  Result<void> prepare_for_one_pass();

  Result<std::vector<std::optional<transfer::Holder>>> holders(
      std::span<const link::LinkKey> keys) override;
  Result<std::vector<bool>> have_twins(std::span<const link::Link* const> links) override;
  Result<void> store(std::span<const link::Link* const> links) override;
  [[nodiscard]] std::size_t batch_size(bool is_core_contended) const override;
  Result<std::vector<link::Link>> page(std::optional<AccountId> owner, link::Cursor after) override;

 private:
  void watch_other_writers(Connection& sql);

  Database& database_;
  const LinkTables& tables_;

  // Change only in one pass, and so on one thread.
  bool is_one_pass_ = false;
  bool writes_alone_ = false;
  std::optional<std::int64_t> data_version_;
};

}  // namespace tinyhop::db
