#include "infra/transfer/files/csv_row_parser.hpp"

#include <csv.h>

namespace tinyhop::transfer {

CsvRowParser::CsvRowParser() : parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), 0);
  csv_set_blk_size(parser_.get(), 4096);
}

CsvRowParser::~CsvRowParser() {
  csv_free(parser_.get());
}

CsvRowParser::Outcome CsvRowParser::begin(std::string_view line, char delimiter) {
  // Only strict mode notices an unclosed quote, but it also refuses a bare `12" record`.
  const std::string_view padding = delimiter == '\t' ? " " : " \t";  // What libcsv passes over.
  bool quotes_a_cell = false;
  for (auto at = line.find('"'); at != line.npos && !quotes_a_cell; at = line.find('"', at + 1)) {
    const std::size_t before = at == 0 ? line.npos : line.find_last_not_of(padding, at - 1);
    quotes_a_cell = before == line.npos || line[before] == delimiter;
  }
  csv_fini(parser_.get(), nullptr, nullptr, nullptr);  // Drops what a bad row has left.
  csv_set_opts(parser_.get(), CSV_REPALL_NL | (quotes_a_cell ? CSV_STRICT : 0));
  csv_set_delim(parser_.get(), delimiter);
  count_ = 0;
  ended_ = false;
  return resume(line);
}

CsvRowParser::Outcome CsvRowParser::resume(std::string_view line) {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<CsvRowParser*>(self)->add_cell({static_cast<const char*>(text), size});
  };
  const auto on_end = [](int /*end*/, void* self) {
    static_cast<CsvRowParser*>(self)->ended_ = true;
  };
  for (const std::string_view text : {line, std::string_view("\n")}) {
    if (csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_end, this) != text.size()) {
      return Outcome::malformed;
    }
  }
  if (ended_ && count_ == 0) add_cell("");
  return ended_ ? Outcome::complete : Outcome::open;
}

void CsvRowParser::add_cell(std::string_view text) {
  if (count_ == cells_.size()) cells_.emplace_back();
  cells_[count_++] = text;
}

}  // namespace tinyhop::transfer
