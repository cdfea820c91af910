#include "domain/visit/report/report_builder.hpp"

#include <functional>
#include <numeric>

#include "domain/base/ascii.hpp"

namespace tinyhop::visit {
namespace {

using std::chrono::ceil;
using std::chrono::floor;

constexpr Instant end_of_time = Day(std::chrono::year(10000) / 1 / 1);
constexpr std::size_t max_default_points = 1000;

// Values first seen after this many are left to `other_value`.
constexpr std::size_t max_collected_labels = 200'000;

DayRange days_between(Instant from, Instant to, const Filter& filter) {
  using std::chrono::days;
  DayRange range{floor<days>(from), ceil<days>(to) - days(1), ceil<days>(from),
                 floor<days>(to) - days(1)};
  if (filter != Filter{}) range.first_summarised = range.last_summarised + days(1);
  return range;
}

// A point without clicks for each interval, unless there would be more than `limit`.
std::optional<std::vector<Point>> points_between(const Calendar& calendar, Interval interval,
                                                 Instant from, Instant to, std::size_t limit) {
  std::vector<Point> points;
  Instant start = calendar.start_of(interval, from);
  for (; start < to; start = calendar.next_start(interval, start)) {
    if (points.size() == limit) return std::nullopt;
    points.push_back({start, 0});
  }
  return points;
}

Result<void> lay_out_series(Report& report, const Calendar& calendar,
                            std::optional<Interval> interval) {
  const auto try_interval = [&](Interval tried, std::size_t limit) {
    auto points = points_between(calendar, tried, report.from, report.to, limit);
    report.interval = tried;
    if (points) report.series = std::move(*points);
    return points.has_value();
  };
  if (interval ? try_interval(*interval, Query::max_points)
               : try_interval(Interval::day, max_default_points) ||
                     try_interval(Interval::week, max_default_points) ||
                     try_interval(Interval::month, Query::max_points)) {
    return {};
  }
  return Error{Fault::invalid,
               "the series would have more than " + std::to_string(Query::max_points) +
                   " points; choose a longer interval, or a shorter range",
               "interval"};
}

}  // namespace

ReportBuilder::ReportBuilder(const Query& query)
    : query_(query),
      from_(floor<Quarters>(query.from.value_or(Instant()))),
      to_(ceil<Quarters>(query.to.value_or(end_of_time))),
      days_(days_between(from_, to_, query.filter)) {}

bool ReportBuilder::covers(Day day, std::uint32_t quarter) const {
  const Instant start = day + Quarters(quarter);
  return from_ <= start && start < to_;
}

std::optional<std::int64_t> ReportBuilder::add(Day day, SegmentView segment) {
  if (!summary_.read(segment.summary)) return std::nullopt;
  const bool summarised = days_.first_summarised <= day && day <= days_.last_summarised;
  const auto clicks = summarised ? add_summary(day) : add_detail(day, segment.detail);
  if (!clicks) return std::nullopt;
  add_absent_dimensions(*clicks);
  for (const auto& visits : summary_.timeline)
    bots_ += covers(day, visits.quarter) ? visits.bots : 0;
  for (const auto& [link, count] : summary_.leaders) leaders_.add(link, count);
  return clicks;
}

std::int64_t ReportBuilder::add_summary(Day day) {
  DayClicks& quarters = timeline_[day];
  for (const auto& visits : summary_.timeline) quarters[visits.quarter] += visits.clicks;
  for (const auto& label : summary_.labels) add_label(label.text, label.clicks);
  return summary_.clicks;
}

std::optional<std::int64_t> ReportBuilder::add_detail(Day day, std::string_view detail) {
  if (!filter_admits_absent_dimensions()) return 0;
  struct Counted {
    bool passes;
    std::int64_t clicks;
  };
  std::vector<Counted> labels;
  labels.reserve(summary_.labels.size());
  for (const auto& label : summary_.labels) {
    const std::size_t place = place_of(label.dimension());
    const bool is_free = place == dimensions.size() || !query_.filter[place];
    labels.push_back(
        {is_free || ascii::equal_ignoring_case(*query_.filter[place], label.value()), 0});
  }

  DayClicks found{};
  const bool is_whole = summary_.read_detail(
      detail,
      [&](Summary::Places places) {
        return std::ranges::all_of(places, [&](auto place) { return labels[place].passes; });
      },
      [&](Summary::Places places, std::uint32_t quarter, std::int64_t clicks) {
        if (!covers(day, quarter)) return;
        found[quarter] += clicks;
        for (const std::uint32_t place : places) labels[place].clicks += clicks;
      });
  if (!is_whole) return std::nullopt;

  DayClicks& quarters = timeline_[day];
  std::ranges::transform(quarters, found, quarters.begin(), std::plus());
  for (std::size_t place = 0; place < labels.size(); ++place) {
    add_label(summary_.labels[place].text, labels[place].clicks);
  }
  return std::reduce(found.begin(), found.end());
}

bool ReportBuilder::filter_admits_absent_dimensions() const {
  return std::ranges::equal(dimensions, query_.filter, [&](const auto& dimension, auto& wanted) {
    return summary_.dimensions[dimension.number] || !wanted || wanted->empty();
  });
}

void ReportBuilder::add_absent_dimensions(std::int64_t clicks) {
  for (const Dimension& dimension : dimensions) {
    const auto unknown = static_cast<char>(dimension.number);
    if (!summary_.dimensions[dimension.number]) add_label({&unknown, 1}, clicks);
  }
}

void ReportBuilder::add_label(std::string_view label, std::int64_t clicks) {
  if (clicks == 0) return;
  const auto number =
      labels_.size() < max_collected_labels ? labels_.number_of(label) : labels_.find(label);
  if (!number) return;
  if (*number == label_clicks_.size()) label_clicks_.push_back(0);
  label_clicks_[*number] += clicks;
}

std::vector<Share> ReportBuilder::breakdown(DimensionNumber dimension, std::int64_t clicks) const {
  std::vector<std::pair<std::int64_t, std::string_view>> ranked;
  for (std::size_t number = 0; number < labels_.size(); ++number) {
    const Summary::Entry label{labels_[number], label_clicks_[number]};
    if (label.dimension() != dimension || label.value() == other_value) continue;
    ranked.emplace_back(-label.clicks, label.value());
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), query_.values));

  std::vector<Share> shares;
  for (const auto& [negated_clicks, value] : ranked) {
    shares.push_back({std::string(value), -negated_clicks});
    clicks -= shares.back().clicks;
  }
  if (clicks > 0) shares.push_back({std::string(other_value), clicks});
  return shares;
}

Result<Report> ReportBuilder::report(const Calendar& calendar, Instant born, Instant now) const {
  std::vector<Point> busy;
  for (const auto& [day, quarters] : timeline_) {
    for (std::size_t quarter = 0; quarter < quarters.size(); ++quarter) {
      if (quarters[quarter] > 0) busy.push_back({day + Quarters(quarter), quarters[quarter]});
    }
  }
  const Instant earliest = floor<Quarters>(busy.empty() ? born : std::min(born, busy[0].start));
  const Instant latest = floor<Quarters>(busy.empty() ? now : std::max(now, busy.back().start));

  Report report{.bots = bots_};
  report.from = query_.from ? from_ : std::min<Instant>(earliest, to_ - Quarters(1));
  report.to = query_.to ? to_ : std::max(latest, report.from) + Quarters(1);
  TRY(lay_out_series(report, calendar, query_.interval));

  auto point = report.series.begin();
  for (const Point& quarter : busy) {
    while (point + 1 != report.series.end() && point[1].start <= quarter.start) ++point;
    point->clicks += quarter.clicks;
    report.clicks += quarter.clicks;
  }
  for (std::size_t place = 0; place < dimensions.size(); ++place) {
    report.breakdowns[place] = breakdown(dimensions[place].number, report.clicks);
  }
  return report;
}

}  // namespace tinyhop::visit
