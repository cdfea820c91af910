#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace tinyhop::transfer {

// Splits one row into cells with libcsv. It is fed a line at a time, so that the caller knows the
// line of a fault, and can go on from the next.
class CsvRowParser {
 public:
  enum class Outcome {
    complete,
    open,  // Inside a quoted cell, which the next line may close.
    malformed,
  };

  CsvRowParser();
  ~CsvRowParser();

  // Lines come without their ends.
  Outcome begin(std::string_view line, char delimiter);
  Outcome resume(std::string_view line);

  // Once complete. There is at least one.
  [[nodiscard]] std::span<const std::string> cells() const { return {cells_.data(), count_}; }

 private:
  void add_cell(std::string_view text);

  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string> cells_;  // Kept for their memory; the first `count_` are this row's.
  std::size_t count_ = 0;
  bool ended_ = false;
};

}  // namespace tinyhop::transfer
