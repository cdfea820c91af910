#pragma once

#include <mutex>

#include "domain/visit/report/statistics_repo.hpp"
#include "infra/db/database.hpp"
#include "infra/system/pacer.hpp"

namespace tinyhop::db {

class DbStatisticsRepo final : public visit::StatisticsRepo {
 public:
  explicit DbStatisticsRepo(Database& database) : database_(database) {}

  Result<void> scan(std::span<const visit::Subject> subjects, const visit::DayRange& days,
                    const SegmentHandler& on_segment) override;
  Result<std::int64_t> count_set_aside(const std::optional<visit::Subject>& roll_up,
                                       const visit::DayRange& days, Instant stored_since) override;
  Result<std::int64_t> imported_clicks(std::span<const visit::Subject> subjects) override;
  Result<std::vector<LinkId>> links_tagged(AccountId owner, std::string_view tag,
                                           std::size_t limit) override;
  Result<void> describe(std::span<visit::TopLink> links) override;
  Result<void> erase(LinkId link, const account::AuditEntry& entry) override;

 private:
  Result<std::vector<visit::DayRange>> periods_to_read(std::span<const visit::Subject> subjects,
                                                       const visit::DayRange& days);
  Result<void> read_segments(std::span<const visit::Subject> subjects, const visit::DayRange& days,
                             const SegmentHandler& on_segment);
  system::Pacer last_pacer();

  Database& database_;

  // One scan is too short to learn whether its core is wanted, so each starts as the last ended.
  std::mutex mutex_;  // Guards it.
  system::Pacer last_pacer_;
};

}  // namespace tinyhop::db
