#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "app/commands/command.hpp"
#include "app/wiring/links.hpp"
#include "app/wiring/visits.hpp"
#include "infra/json/reports.hpp"

namespace tinyhop::app {
namespace {

constexpr std::size_t sparkline_width = 60;
constexpr std::size_t values_in_summary = 5;

// A bar for each point, or for each few if they are many. Only a bar without clicks is a dot.
std::string sparkline(std::span<const visit::Point> series, std::size_t points_per_bar) {
  constexpr std::array bars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<std::int64_t> sums((series.size() + points_per_bar - 1) / points_per_bar);
  for (std::size_t at = 0; at < series.size(); ++at) sums[at / points_per_bar] += series[at].clicks;
  const std::int64_t peak = std::max<std::int64_t>(1, std::ranges::max(sums));
  std::string line;
  for (const std::int64_t sum : sums) line += bars.at((sum * 8 + peak - 1) / peak);
  return line;
}

void print_series(const visit::Report& report, const system::TimeZone& zone) {
  const std::size_t per_bar = (report.series.size() + sparkline_width - 1) / sparkline_width;
  const std::string_view unit = name_of(report.interval);
  const auto date = [&](Instant instant) { return zone.text_of(instant).substr(0, 10); };
  fmt::print("\n{}\n{} to {} ({}), a bar for {}\n", sparkline(report.series, per_bar),
             date(report.from), date(report.to - Duration(1)), zone.name(),
             per_bar == 1 ? fmt::format("each {}", unit) : fmt::format("{} {}s", per_bar, unit));
}

void print_breakdowns(const visit::Report& report) {
  const std::int64_t total = report.clicks - report.imported_clicks;
  for (std::size_t place = 0; place < visit::dimensions.size(); ++place) {
    const auto& shares = report.breakdowns[place];
    if (shares.size() == 1 && shares.front().value.empty()) continue;
    fmt::print("\nBy {}\n", visit::dimensions[place].name);
    for (const auto& [value, clicks] : shares) {
      fmt::print("{:>10}  {:>3}%  {}\n", clicks, (100 * clicks + total / 2) / total,
                 value.empty() ? "(none)" : value);
    }
  }
}

void print_summary(const link::Link& link, link::Status status, const visit::Report& report,
                   const system::TimeZone& zone) {
  fmt::print("{} ({}) leads to {}\n\n", link.key.code(), name_of(status), link.target.url());
  fmt::print("Clicks  {}{}\n", report.clicks,
             report.imported_clicks > 0
                 ? fmt::format("  ({} of them imported)", report.imported_clicks)
                 : "");
  fmt::print("Bots    {}  (curl, crawlers, link previews, HEAD: all but people in browsers)\n",
             report.bots);
  if (report.unreadable > 0) {
    fmt::print("\nThese figures may be incomplete. Stored records that cannot be read: {}\n",
               report.unreadable);
  }
  if (report.clicks == report.imported_clicks) return;
  print_series(report, zone);
  print_breakdowns(report);
}

Result<void> show_statistics(const Invocation& call) {
  system::TimeZone zone;
  if (call.has("--tz")) zone = TRY(system::TimeZone::named(call.text("--tz")).in("--tz"));
  const auto core = TRY(Core::open(call.settings, call.log));
  // No short URL is shown here, so any base will do.
  const auto links = TRY(Links::open(*core, "http://localhost"));
  const link::Link link = TRY(links->service.find(
      account::Actor::command_line(), link::LinkKey(call.text("CODE"), call.text("--domain"))));
  const link::Status status = links->service.status(link);

  visit::Query query;
  if (!call.has(json_flag.name)) {
    query.values = values_in_summary;
    if (core->clock.now() - link.created_at < std::chrono::days(2)) {
      query.interval = visit::Interval::hour;
    }
  }
  const visit::Report report = TRY(Visits(*core, nullptr).statistics().of_link(link, query, zone));
  if (call.has(json_flag.name)) {
    fmt::print("{}\n", boost::json::serialize(json::of_link_report(link, status, report, zone)));
  } else {
    print_summary(link, status, report, zone);
  }
  return {};
}

}  // namespace

Commands stats_commands() {
  return {{"stats",
           "Summarise the visits to a link",
           {{"CODE", "The link's code"},
            {"--domain", "The link's domain, unless it is the default one", "HOST"},
            {"--tz", "An IANA time zone, such as Europe/Berlin; by default, UTC", "ZONE"},
            json_flag},
           show_statistics}};
}

}  // namespace tinyhop::app
