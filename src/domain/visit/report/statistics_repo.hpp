#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "domain/account/audit.hpp"
#include "domain/visit/report/report_builder.hpp"

namespace tinyhop::visit {

// Where folded visits are read. Calls may block, and are safe from any thread.
class StatisticsRepo {
 public:
  using SegmentHandler = std::function<void(Subject, Day, SegmentView)>;

  virtual ~StatisticsRepo() = default;

  // Each day of a subject is seen as it was at one moment. On summarised days the detail is left
  // out.
  virtual Result<void> scan(std::span<const Subject> subjects, const DayRange& days,
                            const SegmentHandler& on_segment) = 0;

  // How many batches and moves are set aside that may bear on these days. Only a roll-up can wait
  // for a move. Nothing says whose clicks a batch holds, but they are from before it was stored.
  virtual Result<std::int64_t> count_set_aside(const std::optional<Subject>& roll_up,
                                               const DayRange& days, Instant stored_since) = 0;

  // The sum for subjects of one scope.
  virtual Result<std::int64_t> imported_clicks(std::span<const Subject> subjects) = 0;

  // At most `limit` of them.
  virtual Result<std::vector<LinkId>> links_tagged(AccountId owner, std::string_view tag,
                                                   std::size_t limit) = 0;

  // Fills in each link's key and title.
  virtual Result<void> describe(std::span<TopLink> links) = 0;

  // Forgets the link's visits until now, also those that have yet to be stored.
  virtual Result<void> erase(LinkId link, const account::AuditEntry& entry) = 0;
};

}  // namespace tinyhop::visit
