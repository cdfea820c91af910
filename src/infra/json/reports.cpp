#include "infra/json/reports.hpp"

#include "infra/json/values.hpp"

namespace tinyhop::json {
namespace {

using boost::json::object;

void add_report(object& json, const visit::Report& report, const system::TimeZone& zone) {
  json["from"] = zone.text_of(report.from);
  json["to"] = zone.text_of(report.to);
  json["tz"] = zone.name();
  json["interval"] = name_of(report.interval);
  json["clicks"] = report.clicks;
  json["imported_clicks"] = report.imported_clicks;
  json["undated_clicks"] = report.undated_clicks;
  json["bots"] = report.bots;
  json["unreadable"] = report.unreadable;
  json["series"] = array_of(report.series, [&](const visit::Point& point) {
    return object{{"start", zone.text_of(point.start)}, {"clicks", point.clicks}};
  });
  for (std::size_t place = 0; place < visit::dimensions.size(); ++place) {
    json[visit::dimensions[place].plural] =
        array_of(report.breakdowns[place], [](const visit::Share& share) {
          return object{{"value", text_or_null(share.value)}, {"clicks", share.clicks}};
        });
  }
}

}  // namespace

object of_link_report(const link::Link& link, link::Status status, const visit::Report& report,
                      const system::TimeZone& zone) {
  object json{{"code", link.key.code()}, {"status", name_of(status)}};
  add_report(json, report, zone);
  return json;
}

object of_selection_report(const visit::Report& report, const system::TimeZone& zone) {
  object json;
  add_report(json, report, zone);
  json["top_links"] = array_of(report.top_links, [](const visit::TopLink& link) {
    return object{{"code", link.key.code()},
                  {"domain", text_or_null(link.key.domain())},
                  {"title", text_or_null(link.title)},
                  {"clicks", link.clicks}};
  });
  return json;
}

}  // namespace tinyhop::json
