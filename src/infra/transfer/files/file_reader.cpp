#include "infra/transfer/files/file_reader.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "domain/base/ascii.hpp"
#include "domain/base/utf8.hpp"
#include "infra/text/csv.hpp"
#include "infra/transfer/cells.hpp"
#include "infra/transfer/files/overlooked_columns.hpp"

namespace tinyhop::transfer {
namespace {

constexpr std::string_view row_too_long = "the row is longer than 1 MiB";

// The size of the array element that `text` starts with, or nothing if it does not end there. Found
// without parsing it, so that a bad element does not take the rest of the array with it.
std::optional<std::size_t> json_element_size(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (depth == 0 && (c == ',' || c == ']')) {
      return at;
    } else if (depth > 0 && (c == '}' || c == ']')) {
      --depth;
    }
  }
  return std::nullopt;
}

bool is_text_list(const boost::json::value& value) {
  return value.is_array() && std::ranges::all_of(value.get_array(), &boost::json::value::is_string);
}

// Shlink's API nests what closes a link, which must not come in open.
void lift_nested_limits(boost::json::object& link) {
  if (const boost::json::value* meta = link.if_contains("meta");
      meta != nullptr && meta->is_object()) {
    const boost::json::object limits = meta->get_object();
    for (const char* name : {"validSince", "validUntil", "maxVisits"}) {
      if (limits.contains(name)) link.emplace(name, limits.at(name));
    }
  }
  if (const boost::json::value* visits = link.if_contains("visitsSummary")) {
    boost::system::error_code absent;
    if (const boost::json::value* total = visits->find_pointer("/total", absent)) {
      link.emplace("visits", boost::json::value(*total));
    }
  }
}

// As it would stand in a CSV file, but that the strings of an array are a line each.
void copy_json(const boost::json::value& value, std::string& cell) {
  if (value.is_string()) {
    cell += ascii::trim(value.get_string());
  } else if (is_text_list(value)) {
    for (const boost::json::value& item : value.get_array()) cell.append(item.get_string()) += '\n';
  } else if (value.is_double()) {
    cell += fmt::to_string(value.get_double());
  } else if (!value.is_null()) {
    cell += boost::json::serialize(value);
  }
}

}  // namespace

FileReader::FileReader(ColumnMap map, Layout layout, RowHandler on_row)
    : map_(std::move(map)), layout_(std::move(layout)), on_row_(std::move(on_row)) {
  use_header();
}

void FileReader::use_header() {
  columns_ = Columns(layout_.header, map_);
  if (layout_.header.empty() || numbers_columns(map_)) return;
  std::string line;
  for (const std::string& name : layout_.header) {
    line += ascii::trim(text::csv_row({name}));
    line += layout_.delimiter;
  }
  line.back() = '\n';
  header_line_ = std::make_shared<const std::string>(std::move(line));
}

Result<std::size_t> FileReader::read(std::string_view piece, bool is_last) {
  using enum Layout::Shape;
  std::string_view text = piece;
  if (layout_.shape == unknown) {
    if (!is_last && piece.size() < layout_sample_size) return 0;
    layout_ = TRY(take_layout(text, map_));
    use_header();
  }
  for (bool more = true; more;) {
    if (layout_.shape == json_document) {
      more = take_json_prelude(text, is_last);
    } else if (layout_.shape == json_array) {
      more = TRY(take_json_element(text, is_last));
    } else {
      more = TRY(take_line_row(text, is_last));
    }
  }
  return piece.size() - text.size();
}

Result<bool> FileReader::take_line_row(std::string_view& text, bool is_last) {
  std::string_view rest = text;
  const std::optional<std::string_view> line = take_line(rest, is_last);
  if (!layout_.skips_line && line.value_or(text).size() >= max_row_size) {
    TRY(refuse({}, std::string(row_too_long)));
    layout_.skips_line = true;
  }
  if (!line) {
    // The last byte may be half of a CRLF.
    if (layout_.skips_line && !text.empty()) text.remove_prefix(text.size() - 1);
    return false;
  }

  const std::string_view row = without_byte_order_mark(*line);  // Each joined file may have one.
  const std::string_view content = ascii::trim(row);
  if (std::exchange(layout_.skips_line, false) || content.empty()) {
    // Nothing to report.
  } else if (layout_.shape == Layout::Shape::json_lines) {
    TRY(on_json(content));
  } else if (std::optional<Layout> next = later_header(row, map_)) {
    next->line = layout_.line;
    next->rows = layout_.rows;
    layout_ = std::move(*next);
    use_header();
    Result<void> fits = columns_.check(map_);
    if (fits) fits = check_nothing_is_overlooked(columns_, map_);
    if (!fits) {
      return std::move(fits).error().in("the header on line " + std::to_string(layout_.line));
    }
  } else if (layout_.shape == Layout::Shape::list && !content.starts_with('"')) {
    TRY(on_cells(content, std::array{std::string(content)}));
  } else {
    if (!TRY(take_table_row(row, rest, is_last))) return false;
  }
  text = rest;
  ++layout_.line;
  return true;
}

// A row with a bad quote counts as its first line alone, so the rows that it swallowed are read.
Result<bool> FileReader::take_table_row(std::string_view line, std::string_view& text,
                                        bool is_last) {
  using Outcome = CsvRowParser::Outcome;
  const std::size_t room = max_row_size - line.size() - 1;
  std::string_view ahead = text.substr(0, room);
  const bool sees_all = is_last && text.size() <= room;
  std::int64_t further_lines = 0;
  Outcome outcome = row_.begin(line, layout_.delimiter);
  for (; outcome == Outcome::open; ++further_lines) {
    const auto next = take_line(ahead, sees_all);
    if (!next && !is_last && text.size() < room) return false;
    outcome = next ? row_.resume(*next) : Outcome::malformed;
  }
  if (outcome == Outcome::malformed) {
    TRY(refuse(line, "a quote is not closed, or text follows it; write a quote in a cell as \"\""));
    return true;
  }
  const std::string_view whole(line.begin(), ahead.begin());
  TRY(on_cells(whole.substr(0, whole.find_last_not_of("\r\n") + 1), row_.cells()));
  text.remove_prefix(ahead.data() - text.data());
  layout_.line += further_lines;
  return true;
}

bool FileReader::take_json_prelude(std::string_view& text, bool is_last) {
  constexpr std::size_t key_size = 64;  // Left for the next piece, as it may be half a member.
  const std::optional<std::size_t> start = find_json_array(text);
  const std::size_t size =
      start.value_or(text.size() - (is_last ? 0 : std::min(text.size(), key_size)));
  layout_.pages.read(text, size);
  skip_json(text, size);
  if (start) layout_.shape = Layout::Shape::json_array;
  return start.has_value();
}

Result<bool> FileReader::take_json_element(std::string_view& text, bool is_last) {
  skip_json(text, std::min(text.size(), text.find_first_not_of(" \t\r\n,")));
  if (text.starts_with(']')) {
    // Pages that were joined into one file are an array after an array.
    const std::size_t next = text.substr(0, max_row_size).find_first_not_of(" \t\r\n,", 1);
    if (next == text.npos && !is_last && text.size() < max_row_size) return false;
    if (next != text.npos && text[next] == '[') {
      skip_json(text, next + 1);
    } else {
      layout_.shape = Layout::Shape::json_document;
    }
    return true;
  }
  if (const auto size = json_element_size(text.substr(0, max_row_size))) {
    TRY(on_json(text.substr(0, *size)));
    skip_json(text, *size);
    return true;
  }
  if (text.size() >= max_row_size) {
    return Error{Fault::unreadable, "the JSON from line " + std::to_string(layout_.line) +
                                        " on is not closed within 1 MiB"};
  }
  if (is_last) {
    TRY(refuse(text, "the JSON ends before its array does; the file may be cut short"));
    skip_json(text, text.size());
  }
  return false;
}

Result<void> FileReader::on_cells(std::string_view text, std::span<const std::string> cells) {
  const std::span<const std::string> names = columns_.names();
  const auto is_empty = [](const std::string& cell) { return cell.empty(); };
  if (std::ranges::all_of(cells, is_empty) || std::ranges::equal(cells, names)) return {};
  if (!std::ranges::all_of(cells, utf8::is_valid)) return refuse(text, not_utf8().detail);

  const std::size_t common = std::min(cells.size(), names.size());
  const bool is_wide = !std::ranges::all_of(cells.subspan(common), is_empty);
  // A row of ours that is cut short could lose its restrictions.
  if ((is_wide && header_line_) || (columns_.is_native() && common < names.size())) {
    return refuse(text, "the row has " + std::to_string(cells.size()) + " cells and the header " +
                            std::to_string(names.size()) +
                            "; a cell with the delimiter in it needs quotes");
  }
  for (std::string& cell : record_.values) cell.clear();
  for (std::size_t column = 0; column < common; ++column) {
    if (const auto field = columns_.field_at(column)) {
      cell_for(*field) += text::without_formula_guard(
          columns_.is_native() ? ascii::trim(cells[column]) : trimmed(cells[column]));
    }
  }
  return on_row_({layout_.line, ++layout_.rows, text, is_wide}, &record_);
}

Result<void> FileReader::on_json(std::string_view text) {
  if (!utf8::is_valid(text)) return refuse(text, not_utf8().detail);
  boost::json::monotonic_resource memory(4 * text.size());
  boost::system::error_code error;
  boost::json::value value =
      boost::json::parse(text, error, &memory, {.allow_trailing_commas = true});
  if (error) return refuse(text, "the row is not valid JSON: " + error.message());
  boost::json::object* object = value.if_object();
  if (object == nullptr || object->size() > Columns::max_count) {
    return refuse(text, "the row must be a JSON object of at most 200 fields");
  }
  lift_nested_limits(*object);

  const auto key_of = [](const boost::json::key_value_pair& pair) {
    return std::string_view(pair.key());
  };
  if (!std::ranges::equal(*object, columns_.names(), {}, key_of)) {
    std::vector<std::string> names;
    for (const auto& pair : *object) names.emplace_back(key_of(pair));
    columns_ = Columns(names, map_);
    if (columns_.has(Field::url)) TRY(check_nothing_is_overlooked(columns_, map_));
  }
  if (!columns_.has(Field::url)) return refuse(text, columns_.check({}).error().detail);
  for (std::string& cell : record_.values) cell.clear();
  for (std::size_t column = 0; const auto& pair : *object) {
    if (const auto field = columns_.field_at(column++)) copy_json(pair.value(), cell_for(*field));
  }
  return on_row_({layout_.line, ++layout_.rows, text}, &record_);
}

// To be appended to. Each further column of the field starts a new line.
std::string& FileReader::cell_for(Field field) {
  std::string& cell = record_[field];
  if (!cell.empty()) cell += '\n';
  return cell;
}

Result<void> FileReader::refuse(std::string_view text, std::string detail) {
  return on_row_({layout_.line, ++layout_.rows, text}, Error{Fault::unreadable, std::move(detail)});
}

void FileReader::skip_json(std::string_view& text, std::size_t size) {
  layout_.line += std::ranges::count(text.substr(0, size), '\n');
  text.remove_prefix(size);
}

}  // namespace tinyhop::transfer
