#include "infra/http/api/report_formats.hpp"

#include "infra/http/api/replies.hpp"
#include "infra/text/csv.hpp"

namespace tinyhop::api {
namespace {

using boost::json::object;

void add_report(object& json, const visit::Report& report, const system::TimeZone& zone) {
  json["from"] = zone.text_of(report.from);
  json["to"] = zone.text_of(report.to);
  json["tz"] = zone.name();
  json["interval"] = name_of(report.interval);
  json["clicks"] = report.clicks;
  json["imported_clicks"] = report.imported_clicks;
  json["bots"] = report.bots;
  json["unreadable"] = report.unreadable;
  json["series"] = json_array(report.series, [&](const visit::Point& point) {
    return object{{"start", zone.text_of(point.start)}, {"clicks", point.clicks}};
  });
  for (std::size_t place = 0; place < visit::dimensions.size(); ++place) {
    json[visit::dimensions[place].plural] =
        json_array(report.breakdowns[place], [](const visit::Share& share) {
          return object{{"value", text_or_null(share.value)}, {"clicks", share.clicks}};
        });
  }
}

}  // namespace

object link_report_json(const link::Link& link, link::Status status, const visit::Report& report,
                        const system::TimeZone& zone) {
  object json{{"code", link.key.code()}, {"status", name_of(status)}};
  add_report(json, report, zone);
  return json;
}

object selection_report_json(const visit::Report& report, const system::TimeZone& zone) {
  object json;
  add_report(json, report, zone);
  json["top_links"] = json_array(report.top_links, [](const visit::TopLink& link) {
    return object{{"code", link.key.code()},
                  {"domain", text_or_null(link.key.domain())},
                  {"title", text_or_null(link.title)},
                  {"clicks", link.clicks}};
  });
  return json;
}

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

}  // namespace tinyhop::api
