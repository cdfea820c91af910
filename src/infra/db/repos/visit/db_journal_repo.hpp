#pragma once

#include "domain/visit/record/journal_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbJournalRepo final : public visit::JournalRepo {
 public:
  DbJournalRepo(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  Result<void> append(std::span<const visit::Batch> batches) override;
  Result<std::int64_t> latest_erasure() override;

 private:
  Database& database_;
  const Clock& clock_;
};

}  // namespace tinyhop::db
