#pragma once

#include <functional>
#include <optional>
#include <string>

#include "domain/account/directory.hpp"
#include "domain/link/link.hpp"
#include "domain/visit/report/statistics_repo.hpp"
#include "domain/visit/store/unreadable.hpp"

namespace tinyhop::visit {

// Which links. Without an owner: the caller's own, or everyone's for a caller who spans owners.
struct Selection {
  std::optional<std::string> owner{};
  std::optional<std::string> tag{};
};

// Answers questions about visits. A Link given to it is one that the LinkService has found for the
// caller. Calls may block, and are safe from any thread.
class Statistics {
 public:
  static constexpr std::size_t max_top_links = 10;
  static constexpr std::size_t max_tagged_links = 100'000;

  // `on_erased` tells this server's VisitBuffer, before the erasure is acknowledged.
  Statistics(StatisticsRepo& repo, const Clock& clock, UnreadableVisits& unreadable,
             std::function<void()> on_erased)
      : repo_(repo), clock_(clock), unreadable_(unreadable), on_erased_(std::move(on_erased)) {}

  Result<Report> of_link(const link::Link& link, const Query& query, const Calendar& calendar);

  // Over the links that are in the selection now, whoever had them at the time of a visit.
  Result<Report> of_selection(const account::Actor& actor, account::Directory& directory,
                              const Selection& selection, const Query& query,
                              const Calendar& calendar);

  Result<void> erase(const account::Actor& actor, const link::Link& link);

 private:
  struct Scan {
    Counter<std::int64_t> clicks;  // That each subject added, by its id.
    std::int64_t unreadable = 0;   // Segments.
    std::optional<std::pair<Subject, Day>> first_unreadable;
  };

  Result<Report> of_roll_up(Subject subject, const Query& query, const Calendar& calendar);
  Result<Report> of_tag(AccountId owner, std::string_view tag, const Query& query,
                        const Calendar& calendar);

  Result<Scan> collect(ReportBuilder& builder, std::span<const Subject> subjects);
  Result<Report> report_of(const ReportBuilder& builder, const Scan& scan, const Query& query,
                           const Calendar& calendar, std::span<const Subject> subjects,
                           std::optional<Instant> born = {});
  Result<std::vector<TopLink>> top_of(const Counter<std::int64_t>& clicks_by_link);

  StatisticsRepo& repo_;
  const Clock& clock_;
  UnreadableVisits& unreadable_;
  std::function<void()> on_erased_;
};

}  // namespace tinyhop::visit
