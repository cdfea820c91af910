#pragma once

#include "domain/visit/store/click_aggregator.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

// Called inside the transaction that counts the visits, and may add to it.
using ClickWatcher = std::function<void(Connection&, std::span<const visit::LinkVisits>)>;

class DbFoldRepo final : public visit::FoldRepo {
 public:
  DbFoldRepo(Database& database, const Clock& clock, visit::UnreadableVisits& unreadable,
             ClickWatcher watcher = {})
      : database_(database), clock_(clock), unreadable_(unreadable), watcher_(std::move(watcher)) {}

  Result<visit::JournalState> journal_state(Instant recent_since) override;
  Result<visit::FoldClaim> claim(std::int64_t max_weight) override;
  Result<bool> set_aside(std::int64_t claim_number,
                         std::span<const visit::BatchId> batches) override;
  Result<bool> store_step(std::int64_t claim_number, visit::Fold& fold) override;
  Result<bool> settle_moves() override;
  Result<bool> strip_detail(visit::Day before) override;
  Result<std::int64_t> retry_set_aside(const std::stop_token& stop) override;
  Result<void> forget_writers(Instant silent_since, std::int64_t kept) override;

 private:
  // Spares an idle server the write lock.
  Result<bool> finds_a_row(std::string_view query, const Params& params);

  Database& database_;
  const Clock& clock_;
  visit::UnreadableVisits& unreadable_;
  ClickWatcher watcher_;
};

}  // namespace tinyhop::db
