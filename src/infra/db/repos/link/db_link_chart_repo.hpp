#pragma once

#include "domain/link/link_chart_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbLinkChartRepo final : public link::LinkChartRepo {
 public:
  explicit DbLinkChartRepo(Database& database) : database_(database) {}

  Result<link::LinkTotals> totals(AccountId owner) override;
  Result<account::Page<link::Link>> chart(AccountId owner, link::Chart chart, std::int64_t skipped,
                                          std::size_t limit) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
