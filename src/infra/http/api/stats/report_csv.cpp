#include "infra/http/api/stats/report_csv.hpp"

#include "infra/text/csv.hpp"

namespace tinyhop::http::api {

std::string report_csv(const visit::Report& report, const system::TimeZone& zone) {
  std::string csv = text::csv_row({"section", "value", "clicks"});
  const auto add = [&](std::string_view section, std::string_view value, std::int64_t clicks) {
    csv += text::csv_row({section, value, std::to_string(clicks)});
  };
  add("total", "people", report.clicks);
  if (report.imported_clicks > 0) add("imported", "people", report.imported_clicks);
  add("total", "bots", report.bots);
  if (report.unreadable > 0) add("unreadable", "records", report.unreadable);
  for (const auto& point : report.series) {
    add(name_of(report.interval), zone.text_of(point.start), point.clicks);
  }
  for (std::size_t place = 0; place < visit::dimensions.size(); ++place) {
    for (const auto& share : report.breakdowns[place]) {
      add(visit::dimensions[place].name, share.value, share.clicks);
    }
  }
  for (const auto& link : report.top_links) {
    std::string name(link.key.domain());
    add("link", name.append(name.empty() ? "" : "/").append(link.key.code()), link.clicks);
  }
  return csv;
}

}  // namespace tinyhop::http::api
