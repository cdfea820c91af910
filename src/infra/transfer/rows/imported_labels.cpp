#include "infra/transfer/rows/imported_labels.hpp"

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"
#include "infra/text/one_line.hpp"
#include "infra/transfer/cells.hpp"

namespace tinyhop::transfer {
namespace {

// The cell, unless it is a database's word for nothing.
std::string_view label_cell(ImportedLink& imported, const Record& record, Field field) {
  const std::string& cell = record[field];
  if (imported.is_native || !is_null(cell)) return cell;
  imported.warnings.push_back(fmt::format("{}: {} is taken as empty", name_of(field), cell));
  return {};
}

// A title may have been wrapped, which is not worth a warning.
std::string mended_label(ImportedLink& imported, std::string_view field, std::string text,
                         std::size_t max_size) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  const bool is_printable = utf8::is_printable(text);
  if (is_printable && text.size() <= max_size) return text;
  imported.warnings.push_back(is_printable
                                  ? fmt::format("{}: is cut to {} bytes", field, max_size)
                                  : fmt::format("{}: had a control character, now a space", field));
  return text::one_line(text, max_size);
}

// As in `{"id": 7, "name": "food"}`, which may itself be the member `tag` of an object.
const boost::json::value* tag_name_in(const boost::json::value& tag) {
  if (tag.is_string()) return &tag;
  for (const char* path : {"/name", "/tag/name", "/tag", "/label", "/title"}) {
    boost::system::error_code absent;
    const boost::json::value* name = tag.find_pointer(path, absent);
    if (name != nullptr && name->is_string()) return name;
  }
  return nullptr;
}

// A line each. Nothing if the cell is not JSON.
std::optional<std::string> tags_in_json(ImportedLink& imported, std::string_view cell) {
  if (imported.is_native || cell.find_first_of("[{") != 0 || cell.ends_with('\n')) return {};
  boost::system::error_code not_json;
  const boost::json::value json = boost::json::parse(cell, not_json);
  if (not_json) return std::nullopt;
  boost::json::array tags;
  if (json.is_array()) {
    tags = json.get_array();
  } else {
    tags.push_back(json);
  }

  std::string lines;
  bool lost_some = false;
  for (const boost::json::value& tag : tags) {
    const boost::json::value* name = tag_name_in(tag);
    if (name != nullptr) lines.append(name->get_string()) += '\n';
    lost_some = lost_some || name == nullptr;
  }
  if (lost_some) {
    imported.warnings.emplace_back("tags: those that have no name are left out");
  } else if (std::ranges::any_of(tags, &boost::json::value::is_object)) {
    imported.warnings.emplace_back("tags: are objects, of which only the names are kept");
  }
  return lines;
}

// Archiving only takes a link off a list: it still redirects.
bool is_archived(ImportedLink& imported, const Record& record) {
  const Result<bool> flag = flag_in(record[Field::archived]);
  if (!flag) imported.warnings.push_back("archived: " + flag.error().detail + ", so it is no");
  const std::string& status = record[Field::status];
  return (flag && *flag) || ascii::equal_ignoring_case(status, "archived") ||
         ascii::equal_ignoring_case(status, "hidden");
}

}  // namespace

void read_labels(ImportedLink& imported, const Record& record, const Source& source) {
  static const link::Field& title_field = link::field_named("title");
  static const link::Field& tags_field = link::field_named("tags");

  std::string_view title = label_cell(imported, record, column_for(title_field));
  if (title.empty() && !is_null(record[Field::description])) title = record[Field::description];
  if (!title.empty()) {
    imported.request.fields[&title_field] =
        mended_label(imported, "title", std::string(title), link::max_title_size);
  }

  const std::string_view cell = label_cell(imported, record, column_for(tags_field));
  const std::optional<std::string> from_json = tags_in_json(imported, cell);
  std::vector<std::string> tags = items_of(from_json ? *from_json : cell, source.tag_separators);
  if (is_archived(imported, record)) tags.emplace(tags.begin(), "archived");
  if (tags.size() > link::max_tags) {
    imported.warnings.push_back(fmt::format("tags: only the first {} are kept", link::max_tags));
    tags.resize(link::max_tags);
  }
  for (std::string& tag : tags) {
    tag = mended_label(imported, "tags", std::move(tag), link::max_tag_size);
  }
  if (!tags.empty()) imported.request.fields[&tags_field] = std::move(tags);
}

}  // namespace tinyhop::transfer
