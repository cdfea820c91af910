#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "infra/transfer/columns.hpp"
#include "infra/transfer/files/csv_row_parser.hpp"
#include "infra/transfer/files/layout.hpp"

namespace tinyhop::transfer {

// Cuts a file of any known layout into records, a piece at a time. However the file is cut up, the
// records are the same, and between pieces the Layout is all of its state.
class FileReader {
 public:
  static constexpr std::size_t max_row_size = std::size_t{1} << 20;

  struct Row {
    std::int64_t line;                // Its first.
    std::int64_t number;              // From one.
    std::string_view text;            // As it stands in the piece. Empty if it is too long.
    bool is_wider_than_most = false;  // In a table without a header.
  };

  // Is given a row, and its record or why it has none. A failure stops the reading.
  using RowHandler = std::function<Result<void>(const Row&, Result<const Record*>)>;

  FileReader(ColumnMap map, Layout layout, RowHandler on_row);

  // Returns how many bytes it has used; the rest must start the next piece. That is all of the last
  // piece, and some of any piece larger than `max_row_size`.
  Result<std::size_t> read(std::string_view piece, bool is_last);

  [[nodiscard]] const Layout& layout() const { return layout_; }

  // Of the latest record.
  [[nodiscard]] const Columns& columns() const { return columns_; }

  // The latest table's header, with its line end. Null if the file has none.
  [[nodiscard]] const std::shared_ptr<const std::string>& header_line() const {
    return header_line_;
  }

 private:
  // Each takes one row from `text`, and returns false if that needs the next piece.
  Result<bool> take_line_row(std::string_view& text, bool is_last);
  Result<bool> take_table_row(std::string_view line, std::string_view& text, bool is_last);
  Result<bool> take_json_element(std::string_view& text, bool is_last);
  bool take_json_prelude(std::string_view& text, bool is_last);

  void use_header();
  Result<void> on_cells(std::string_view text, std::span<const std::string> cells);
  Result<void> on_json(std::string_view text);
  std::string& cell_for(Field field);
  Result<void> refuse(std::string_view text, std::string detail);
  void skip_json(std::string_view& text, std::size_t size);

  ColumnMap map_;
  Layout layout_;
  RowHandler on_row_;
  Columns columns_;
  std::shared_ptr<const std::string> header_line_;
  CsvRowParser row_;
  Record record_;
};

}  // namespace tinyhop::transfer
