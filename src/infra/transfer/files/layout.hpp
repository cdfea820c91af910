#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/transfer/columns.hpp"
#include "infra/transfer/files/json_pages.hpp"

namespace tinyhop::transfer {

// How a file is laid out and how far it has been read: all that is needed to go on reading it, in
// this process or another.
struct Layout {
  enum class Shape : char {
    unknown = 'u',
    table = 't',
    list = 'l',  // A URL a line.
    json_lines = 'j',
    json_document = 'd',  // Outside its array of links.
    json_array = 'a',
  };

  Shape shape = Shape::unknown;
  char delimiter = ',';
  std::int64_t line = 1;
  bool skips_line = false;  // The rest of this one, which was too long.
  std::vector<std::string> header{};
  std::int64_t rows = 0;  // How many have been read.
  JsonPages pages{};

  [[nodiscard]] std::string to_text() const;
  static Result<Layout> from_text(std::string_view text);
};

// So much of a file's start is enough to tell its layout.
inline constexpr std::size_t layout_sample_size = std::size_t{64} * 1024;

// Tells the layout from a file's start, and removes from `text` what stands before the first row.
Result<Layout> take_layout(std::string_view& text, const ColumnMap& map);

// As with `--map url=2`, for a file without a header.
bool numbers_columns(const ColumnMap& map);

// The layout of a table that was joined on to the file, if the line is its header.
std::optional<Layout> later_header(std::string_view line, const ColumnMap& map);

std::string_view without_byte_order_mark(std::string_view text);

// Removes a line from `text` with its LF, CRLF or CR, and returns it without. Nothing if `text` is
// empty, or if the line may go on in the file's next piece.
std::optional<std::string_view> take_line(std::string_view& text, bool is_last_piece);

// Where the next array of links starts in a JSON document, just past its bracket.
std::optional<std::size_t> find_json_array(std::string_view text);

Error not_utf8();
Error foreign_cursor();

}  // namespace tinyhop::transfer
