#include "infra/transfer/export_job.hpp"

#include <boost/json/serialize.hpp>

#include <utility>

#include "domain/ascii.hpp"
#include "infra/http/api/link_json.hpp"
#include "infra/http/api/options_json.hpp"
#include "infra/http/api/replies.hpp"
#include "infra/system/time_text.hpp"
#include "infra/text/csv.hpp"

namespace tinyhop::transfer {
namespace {

std::string time_cell(std::optional<Instant> instant) {
  return instant ? system::to_rfc3339(*instant) : "";
}

std::string_view flag_cell(bool flag) {
  return flag ? "true" : "false";
}

// The mark makes a spreadsheet read the file as UTF-8.
std::string export_header() {
  return "\xEF\xBB\xBF" + text::csv_row({"code",         "domain",          "short_url",
                                         "url",          "title",           "tags",
                                         "owner",        "status",          "created_at",
                                         "changed_at",   "expires_at",      "aliases",
                                         "clicks",       "last_visited_at", "has_generated_code",
                                         "has_password", "password_hash",   "starts_at",
                                         "max_visits",   "visits_used",     "confirm",
                                         "fallback_url", "redirect_status", "forward_query",
                                         "rules",        "variants"});
}

}  // namespace

Result<std::string> ExportJob::next() {
  const bool is_csv = format_ == ExportFormat::csv;
  const std::vector<link::Link> links = TRY(exporter_.next());
  std::string text = is_csv && !std::exchange(has_started_, true) ? export_header() : "";
  for (const link::Link& link : links) {
    is_csv ? append_csv(text, link) : append_json(text, link);
    pacer_.rest();
  }
  return text;
}

void ExportJob::append_csv(std::string& text, const link::Link& link) const {
  // The cells of a plain link's options stay empty.
  boost::json::object options;
  if (link.options != link::Options()) api::add_options(options, link.options);
  const auto option = [&](std::string_view name) -> std::string {
    const boost::json::value* value = options.if_contains(name);
    if (value == nullptr || value->is_null()) return {};
    return value->is_string() ? std::string(value->get_string()) : boost::json::serialize(*value);
  };
  text::append_csv_row(text, {link.key.code(),
                              link.key.domain(),
                              api::short_url(base_url_, link.key),
                              link.target.url(),
                              link.title,
                              ascii::join(link.tags, ","),
                              link.owner.name,
                              name_of(rules_.status(link)),
                              time_cell(link.created_at),
                              time_cell(link.changed_at),
                              time_cell(link.expires_at),
                              ascii::join(link.aliases, ","),
                              std::to_string(link.clicks),
                              time_cell(link.last_visited_at),
                              flag_cell(link.has_generated_code),
                              flag_cell(!link.options.password_hash.empty()),
                              link.options.password_hash,
                              time_cell(link.options.starts_at),
                              option("max_visits"),
                              std::to_string(link.visits_used),
                              option("confirm"),
                              option("fallback_url"),
                              option("redirect_status"),
                              option("forward_query"),
                              option("rules"),
                              option("variants")});
}

void ExportJob::append_json(std::string& text, const link::Link& link) const {
  boost::json::object json = api::link_json(link, rules_.status(link), base_url_);
  if (!link.options.password_hash.empty()) api::add_exported_options(json, link.options);
  json["changed_at"] = api::to_json(link.changed_at);
  json["has_generated_code"] = link.has_generated_code;
  text.append(boost::json::serialize(json)) += '\n';
}

}  // namespace tinyhop::transfer
