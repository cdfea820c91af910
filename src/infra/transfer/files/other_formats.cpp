#include "infra/transfer/files/other_formats.hpp"

#include <algorithm>
#include <array>

#include "domain/base/ascii.hpp"
#include "infra/transfer/files/layout.hpp"

namespace tinyhop::transfer {
namespace {

struct OtherFormat {
  std::string_view start;   // In lower case.
  std::string_view within;  // Also in lower case, and empty if the start is enough.
  std::string_view name;
  std::string_view cure;
};

constexpr std::string_view save_sheet = "save the sheet as \"CSV UTF-8\"";
constexpr std::string_view export_table = "export the table of links as CSV, with its column names";
constexpr std::string_view unpack = "unpack it, and import the CSV or JSON file inside";

constexpr auto other_formats = std::to_array<OtherFormat>({
    {"pk\3\4", "opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)", save_sheet},
    {"pk\3\4", "[content_types].xml", "an Excel workbook (.xlsx)", save_sheet},
    {"pk\3\4", "xl/work", "an Excel workbook (.xlsx)", save_sheet},
    {"pk\3\4", ".iwa", "a Numbers spreadsheet", save_sheet},
    {"pk\3\4", "", "a ZIP archive", unpack},
    {"\xd0\xcf\x11\xe0", "", "an Excel workbook (.xls)", save_sheet},
    {"\x1f\x8b", "", "a gzip archive", unpack},
    {"sqlite format 3", "", "an SQLite database", export_table},
    {"pgdmp", "", "an SQL dump", export_table},
    {"%pdf-", "", "a PDF document", "export the links as CSV or JSON"},
    {"<?xml", "", "XML", "export the links as CSV or JSON"},
    {"<!doctype", "", "a web page", "export the links as CSV or JSON"},
    {"<html", "", "a web page", "export the links as CSV or JSON"},
});

// A table's first cell may start with any word, so one sign is not enough.
bool is_sql_dump(std::string_view text) {
  constexpr auto openings = std::to_array<std::string_view>(
      {"--", "/*", "#", "set ", "use ", "pragma ", "begin", "start transaction", "drop ", "lock ",
       "create ", "insert into "});
  constexpr auto statements = std::to_array<std::string_view>(
      {"\ncreate table ", "\ninsert into ", "\ninsert ignore ", "\nreplace into ", "from stdin;"});
  const std::string lines = '\n' + std::string(text);
  return std::ranges::any_of(openings, [&](auto words) { return text.starts_with(words); }) &&
         std::ranges::any_of(statements, [&](auto words) { return lines.contains(words); });
}

Error other_format(std::string_view name, std::string_view cure) {
  return {Fault::unreadable, "the file is " + std::string(name) + "; " + std::string(cure)};
}

}  // namespace

Result<void> refuse_other_formats(std::string_view start) {
  const std::string text =
      ascii::lower(ascii::trim(without_byte_order_mark(start.substr(0, layout_sample_size))));
  for (const OtherFormat& format : other_formats) {
    if (text.starts_with(format.start) && text.contains(format.within)) {
      return other_format(format.name, format.cure);
    }
  }
  if (is_sql_dump(text)) return other_format("an SQL dump", export_table);
  return {};
}

}  // namespace tinyhop::transfer
