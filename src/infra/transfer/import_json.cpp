#include "infra/transfer/import_json.hpp"

#include "domain/base/ascii.hpp"
#include "infra/json/values.hpp"

namespace tinyhop::transfer {
namespace {

using boost::json::object;

boost::json::array strings(const auto& all) {
  return boost::json::array(all.begin(), all.end());
}

std::string_view format_name(Layout::Shape shape) {
  using enum Layout::Shape;
  if (shape == json_lines) return "jsonl";
  return shape == json_array || shape == json_document ? "json" : "csv";
}

boost::json::array columns_json(const Columns& columns) {
  boost::json::array json;
  for (std::size_t column = 0; const std::string& name : columns.names()) {
    const std::optional<Field> field = columns.field_at(column++);
    json.push_back(
        object{{"name", name}, {"field", json::text_or_null(field ? name_of(*field) : "")}});
  }
  return json;
}

object preview_json(std::int64_t line, const link::Link& link, link::Status status) {
  return {{"line", line},
          {"code", json::text_or_null(link.key.code())},
          {"domain", json::text_or_null(link.key.domain())},
          {"url", link.target.url()},
          {"owner", json::text_or_null(link.owner.name)},
          {"title", json::text_or_null(link.title)},
          {"tags", strings(link.tags)},
          {"aliases", strings(link.aliases)},
          {"status", name_of(status)},
          {"created_at", json::time_or_null(link.created_at)},
          {"expires_at", json::time_or_null(link.expires_at)},
          {"clicks", link.clicks}};
}

}  // namespace

Result<ImportJob::Options> import_options_of(const json::Fields& fields) {
  ImportJob::Options options;
  options.choices.owner = TRY(fields.text("owner"));
  options.choices.no_owner = TRY(fields.flag("no_owner")).value_or(false);
  options.choices.domain = TRY(fields.text("domain"));
  options.choices.keep_domains = TRY(fields.flag("keep_domains")).value_or(false);
  options.map = TRY(parse_column_map(TRY(fields.text("map")).value_or("")).in("map"));
  options.zone = TRY(system::TimeZone::named(TRY(fields.text("tz")).value_or("UTC")).in("tz"));
  options.dry_run = TRY(fields.flag("dry_run")).value_or(false);
  if (const auto name = TRY(fields.text("encoding")); name && ascii::lower(*name) != "utf-8") {
    options.encoding = TRY(text::Encoding::named(*name).in("encoding"));
  }
  if (const auto order = TRY(fields.choice("date_order", date_order_names))) {
    options.date_order = static_cast<DateOrder>(*order);
  }
  return options;
}

void ImportReport::add(const Remark& remark) {
  if (refused_text_.size() < most_refused_bytes) refused_text_ += refused_rows_.text_for(remark);
  boost::json::array& list = remark.kind == Remark::Kind::refused ? refusals_ : warnings_;
  if (list.size() == most_remarks) return;
  list.push_back(object{{"line", remark.row.line},
                        {"row", remark.row.number},
                        {"code", json::text_or_null(remark.row.code)},
                        {"reason", remark.reason}});
}

object ImportReport::json(const ImportJob& job, bool dry_run, const link::LinkRules& rules) && {
  const ImportTally& tally = job.tally();
  object json;
  json["dry_run"] = dry_run;
  json["source"] = job.reader().columns().source().name;
  json["columns"] = columns_json(job.reader().columns());
  json["format"] = format_name(job.reader().layout().shape);
  json["source_domains"] = strings(tally.source_domains);
  json["owners"] = strings(tally.owners);
  json["notes"] = strings(job.notes());
  json["imported"] = tally.imported;
  json["ownerless"] = tally.ownerless;
  json["present"] = tally.present;
  json["refused"] = tally.refused;
  json["preview"] = json::array_of(tally.preview, [&](const auto& row) {
    return preview_json(row.first, row.second, rules.status(row.second));
  });
  json["refusals"] = std::move(refusals_);
  json["warnings"] = std::move(warnings_);
  json["refused_rows"] = refused_text_;
  return json;
}

}  // namespace tinyhop::transfer
