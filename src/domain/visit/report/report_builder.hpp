#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "domain/base/result.hpp"
#include "domain/visit/report/report.hpp"
#include "domain/visit/store/segment.hpp"

namespace tinyhop::visit {

// The UTC days that a query reads.
struct DayRange {
  Day first;
  Day last;

  // Between these, inclusive, a segment's summary is enough.
  Day first_summarised;
  Day last_summarised;
};

// Adds up segments into the answer to a query, which must outlive it.
class ReportBuilder {
 public:
  explicit ReportBuilder(const Query& query);

  [[nodiscard]] const DayRange& days() const { return days_; }

  // Returns the clicks of the segment that the query covers. If it cannot be read, returns nothing
  // and adds nothing.
  std::optional<std::int64_t> add(Day day, SegmentView segment);

  // The links that led in the roll-ups added, regardless of the filter.
  [[nodiscard]] const Counter<LinkId>& leaders() const { return leaders_; }

  // An open range starts no later than `born`, and ends no earlier than `now`.
  [[nodiscard]] Result<Report> report(const Calendar& calendar, Instant born, Instant now) const;

 private:
  using DayClicks = std::array<std::int64_t, quarters_per_day>;

  [[nodiscard]] bool covers(Day day, std::uint32_t quarter) const;
  std::int64_t add_summary(Day day);
  std::optional<std::int64_t> add_detail(Day day, std::string_view detail);
  [[nodiscard]] bool filter_admits_absent_dimensions() const;
  void add_absent_dimensions(std::int64_t clicks);
  void add_label(std::string_view label, std::int64_t clicks);
  [[nodiscard]] std::vector<Share> breakdown(DimensionNumber dimension, std::int64_t clicks) const;

  const Query& query_;
  Instant from_;
  Instant to_;
  DayRange days_;
  Summary summary_;  // Of the segment being added.

  std::map<Day, DayClicks> timeline_;
  std::int64_t bots_ = 0;
  Dictionary labels_;
  std::vector<std::int64_t> label_clicks_;
  Counter<LinkId> leaders_;
};

}  // namespace tinyhop::visit
