#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "domain/link/link_key.hpp"
#include "domain/visit/record/dimension.hpp"
#include "domain/visit/store/subject.hpp"

// A question about visits, and its answer.
namespace tinyhop::visit {

enum class Interval { hour, day, week, month };
inline constexpr std::array<std::string_view, 4> interval_names{"hour", "day", "week", "month"};

inline std::string_view name_of(Interval interval) {
  return interval_names.at(static_cast<std::size_t>(interval));
}

// Intervals as the clocks of one time zone show them. Weeks start on Monday.
class Calendar {
 public:
  virtual ~Calendar() = default;

  [[nodiscard]] virtual Instant start_of(Interval interval, Instant within) const = 0;

  // The start of the interval after the one that begins at `start`.
  [[nodiscard]] virtual Instant next_start(Interval interval, Instant start) const = 0;
};

// The value that people must have in each dimension, in any letter case. Empty means unknown.
using Filter = PerDimension<std::optional<std::string>>;

struct Query {
  static constexpr std::size_t max_points = 10'000;

  // From `from` until just before `to`, widened to whole quarters of an hour.
  std::optional<Instant> from{};
  std::optional<Instant> to{};
  std::optional<Interval> interval{};  // By default, days if they are not too many.
  Filter filter{};
  std::size_t values = 50;  // The most that a breakdown names.
};

struct Point {
  Instant start;
  std::int64_t clicks;
};

struct Share {
  std::string value;  // Empty for unknown.
  std::int64_t clicks;
};

struct TopLink {
  LinkId id;
  std::int64_t clicks;
  link::LinkKey key{""};
  std::string title{};
};

// The series, and each breakdown, add up to `clicks` less `imported_clicks`.
struct Report {
  Instant from{};
  Instant to{};
  Interval interval = Interval::day;
  std::int64_t clicks = 0;
  std::int64_t imported_clicks = 0;  // Have no time or details, so a range or filter omits them.
  std::int64_t undated_clicks = 0;   // The imported ones, whether or not they are omitted.
  std::int64_t bots = 0;        // Nothing is known of a bot but its time, so filters do not apply.
  std::int64_t unreadable = 0;  // Stored records that may bear on it. Above 0, it is inexact.
  std::vector<Point> series{};
  PerDimension<std::vector<Share>> breakdowns{};  // Largest first, but `other_value` last.
  std::vector<TopLink> top_links{};               // Unless the report is of one link.
};

}  // namespace tinyhop::visit
