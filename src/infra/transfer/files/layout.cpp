#include "infra/transfer/files/layout.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>
#include <map>

#include "domain/base/ascii.hpp"
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "infra/transfer/cells.hpp"
#include "infra/transfer/files/csv_row_parser.hpp"
#include "infra/transfer/files/overlooked_columns.hpp"

namespace tinyhop::transfer {
namespace {

using Shape = Layout::Shape;

constexpr std::string_view delimiters = ",;\t|";
constexpr std::size_t most_lines_above_header = 50;

bool holds_url(std::string_view line) {
  return line.contains("://");
}

// Such as `example.org/page`.
bool is_bare_address(std::string_view line) {
  return line.contains('.') && line.find_first_of(" \t,;|") == line.npos;
}

// A title may be an address, such as the exporter's, but several of them are rows.
bool starts_a_list(std::span<const std::string_view> lines) {
  return std::ranges::count_if(lines, [](std::string_view line) {
           return holds_url(line) && is_bare_address(line);
         }) > 1;
}

// A URL may hold a comma, but where most have one they are more likely columns.
bool is_list(std::span<const std::string_view> lines) {
  std::size_t alone = 0;
  std::size_t delimited = 0;
  for (const std::string_view line : lines) {
    if (!holds_url(line) && !is_bare_address(line)) continue;
    ++(line.find_first_of(delimiters) == line.npos ? alone : delimited);
  }
  return alone > 0 && alone >= delimited;
}

// Such a line is a row, even if it has an array that is named as a document's is.
bool is_json_link(std::string_view line, const ColumnMap& map) {
  boost::system::error_code unreadable;  // Then it is null.
  const boost::json::value value = boost::json::parse(line, unreadable);
  if (!value.is_object()) return false;
  std::vector<std::string> names;
  for (const auto& pair : value.get_object()) names.emplace_back(pair.key());
  return Columns(names, map).has(Field::url);
}

std::optional<Layout> take_json_layout(std::string_view& text, const ColumnMap& map) {
  const std::string_view start = ascii::trim(text.substr(0, layout_sample_size));
  if (start.starts_with('{')) {
    const bool is_document =
        find_json_array(start) && !is_json_link(start.substr(0, start.find('\n')), map);
    return Layout{.shape = is_document ? Shape::json_document : Shape::json_lines};
  }
  if (!start.starts_with('[') || ascii::trim(start.substr(1)).find_first_of("{]") != 0) return {};
  const std::string_view blank = ascii::take_until(text, '[');
  return Layout{.shape = Shape::json_array, .line = 1 + std::ranges::count(blank, '\n')};
}

// The line's cells by the delimiter that gives most of them, among those that `accept` takes.
std::optional<Layout> as_table(std::string_view line, const auto& accept) {
  std::optional<Layout> best;
  CsvRowParser row;
  for (const char delimiter : delimiters) {
    if (row.begin(line, delimiter) != CsvRowParser::Outcome::complete) continue;
    const auto cells = row.cells();
    if (cells.size() > Columns::max_count || (best && cells.size() <= best->header.size()))
      continue;
    if (!accept(cells)) continue;
    best = Layout{
        .shape = Shape::table, .delimiter = delimiter, .header = {cells.begin(), cells.end()}};
  }
  return best;
}

std::optional<Layout> as_header(std::string_view line, const ColumnMap& map) {
  auto layout = as_table(line, [&](std::span<const std::string> names) {
    return std::ranges::none_of(names, holds_url) && Columns(names, map).has(Field::url);
  });
  if (!layout) return layout;
  if (layout->header.size() == 1) layout->shape = Shape::list;
  for (std::string& name : layout->header) {
    if (name.size() > Columns::longest_name) name.clear();
  }
  return layout;
}

// Zero if the name is not a number that a column can have.
std::size_t column_number(const std::optional<std::string>& name) {
  const std::size_t number = ascii::to_integer<std::size_t>(name.value_or("")).value_or(0);
  return number <= Columns::max_count ? number : 0;
}

// A row may end early, so the shape is that of most rows with several cells, not of the first.
Result<Layout> numbered_layout(std::string_view sample, const ColumnMap& map) {
  constexpr int lines_looked_at = 200;
  std::map<std::pair<std::size_t, char>, int> votes{{{1, ','}, 0}};
  for (int count = 0; count < lines_looked_at && !sample.empty(); ++count) {
    const auto row = as_table(take_line(sample, true).value(), [](auto /*cells*/) { return true; });
    if (row && row->header.size() > 1) ++votes[{row->header.size(), row->delimiter}];
  }
  const auto [usual_width, delimiter] =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  std::size_t width = usual_width;
  for (const auto& name : map.values) width = std::max(width, column_number(name));

  Layout layout{.shape = Shape::table, .delimiter = delimiter};
  while (layout.header.size() < width) {
    layout.header.push_back(std::to_string(layout.header.size() + 1));
  }
  TRY(Columns(layout.header, map).check(map));
  return layout;
}

Result<Layout> headless_layout(std::span<const std::string_view> lines, const ColumnMap& map) {
  if (lines.empty()) return Error{Fault::unreadable, "the file is empty"};
  if (!map[Field::url] && is_list(lines)) {
    return Layout{.shape = Shape::list, .header = {"url"}};
  }
  if (!std::ranges::all_of(lines, utf8::is_printable) &&
      (!utf8::is_valid(lines.front()) || lines.front().contains('\0'))) {
    return not_utf8();
  }
  return Error{Fault::unreadable,
               "no header names a column of targets, such as \"" + map[Field::url].value_or("url") +
                   "\"; the file starts with " + excerpt(lines.front()) +
                   ". Give the columns' names, or their numbers (--map url=NAME,code=NAME)"};
}

}  // namespace

Result<Layout> take_layout(std::string_view& text, const ColumnMap& map) {
  text = without_byte_order_mark(text);
  if (text.substr(0, 16).contains('\0')) return not_utf8();
  if (auto json = take_json_layout(text, map)) return std::move(*json);

  if (numbers_columns(map) && !ascii::trim(text).empty()) {
    return numbered_layout(text.substr(0, layout_sample_size), map);
  }

  std::vector<std::string_view> lines;
  std::string_view rest = text.substr(0, layout_sample_size);
  for (std::int64_t number = 1; lines.size() <= most_lines_above_header; ++number) {
    const auto line = take_line(rest, true);
    if (!line || starts_a_list(lines)) break;
    if (line->find_first_not_of(" \t,;") == std::string_view::npos) continue;
    if (auto layout = as_header(*line, map)) {
      if (!utf8::is_valid(*line)) return not_utf8();
      const Columns columns(layout->header, map);
      TRY(columns.check(map));
      TRY(check_nothing_is_overlooked(columns, map));
      text.remove_prefix(rest.data() - text.data());
      layout->line = number + 1;
      return std::move(*layout);
    }
    lines.push_back(ascii::trim(*line));
  }
  Layout layout = TRY(headless_layout(lines, map));
  TRY(Columns(layout.header, map).check(map));
  return layout;
}

bool numbers_columns(const ColumnMap& map) {
  return column_number(map[Field::url]) > 0;
}

// A row's target has a dot or a colon, and one known name alone could be a row's code.
std::optional<Layout> later_header(std::string_view line, const ColumnMap& map) {
  if (line.find_first_of(".:") != line.npos || numbers_columns(map) || !utf8::is_valid(line)) {
    return std::nullopt;
  }
  std::optional<Layout> layout = as_header(line, map);
  if (!layout) return layout;
  const Columns columns(layout->header, map);
  std::size_t known = 0;
  for (std::size_t at = 0; at < layout->header.size(); ++at) known += columns.field_at(at) ? 1 : 0;
  return known >= 2 ? layout : std::nullopt;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::optional<std::string_view> take_line(std::string_view& text, bool is_last_piece) {
  const std::size_t size =
      std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  const std::string_view line = text.substr(0, size);
  const std::string_view end = text.substr(size, 2);
  if (text.empty() || (!is_last_piece && (end.empty() || end == "\r"))) return std::nullopt;
  text.remove_prefix(std::min(text.size(), size + (end == "\r\n" ? 2 : 1)));
  return line;
}

std::optional<std::size_t> find_json_array(std::string_view text) {
  for (auto at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
    std::string_view key = text.substr(0, at);
    key = key.substr(0, key.find_last_not_of(" \t\r\n:") + 1);
    if (key.ends_with(R"("data")") || key.ends_with(R"("links")")) return at + 1;
  }
  return std::nullopt;
}

Error not_utf8() {
  return {Fault::unreadable,
          "the text is not UTF-8; save the file as \"CSV UTF-8\", or name its encoding, such as "
          "windows-1252 or utf-16 (--encoding NAME)"};
}

Error foreign_cursor() {
  return {Fault::invalid, "must be the next_cursor of the file's previous piece"};
}

std::string Layout::to_text() const {
  std::string text{static_cast<char>(shape), delimiter, skips_line ? '1' : '0'};
  text = percent::encode(text, ascii::is_alphanumeric) + '.' + std::to_string(line) + '.' +
         std::to_string(rows) + '.' + pages.to_text();
  for (const std::string& name : header) {
    text += '.' + percent::encode(name, ascii::is_alphanumeric) + '_';
  }
  return text;
}

Result<Layout> Layout::from_text(std::string_view text) {
  const std::string flags = percent::decode(ascii::take_until(text, '.'));
  const auto line = ascii::to_integer<std::uint32_t>(ascii::take_until(text, '.'));
  const auto rows = ascii::to_integer<std::uint32_t>(ascii::take_until(text, '.'));
  const auto pages = JsonPages::from_text(ascii::take_until(text, '.'));
  if (!line || !rows || !pages || flags.size() != 3 || flags.find_first_of("utljda") != 0) {
    return foreign_cursor();
  }
  Layout layout{static_cast<Shape>(flags[0]), flags[1], *line, flags[2] == '1', {}, *rows, *pages};
  while (!text.empty() && layout.header.size() < Columns::max_count) {
    std::string_view name = ascii::take_until(text, '.');
    layout.header.push_back(percent::decode(ascii::take_until(name, '_')));
  }
  const bool needs_header = layout.shape == Shape::table || layout.shape == Shape::list;
  if (!text.empty() || needs_header == layout.header.empty() ||
      !std::ranges::all_of(layout.header, utf8::is_valid)) {
    return foreign_cursor();
  }
  return layout;
}

}  // namespace tinyhop::transfer
