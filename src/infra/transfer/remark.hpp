#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace tinyhop::transfer {

// A row, as a person would look for it in their file.
struct RowOrigin {
  std::int64_t line = 0;
  std::int64_t number = 0;   // Among the file's rows, from one.
  bool is_in_array = false;  // Then many rows may share its line.
  std::string code{};        // Empty if it has none, or could not be read.

  // If the job keeps rows: the row itself, and the line that must stand above it, if any.
  std::string text{};
  std::shared_ptr<const std::string> header{};
};

// What there is to say about one row.
struct Remark {
  enum class Kind { refused, warning };

  Kind kind;
  RowOrigin row;
  std::string reason;
};

// Makes a file of the refused rows, to be mended and imported: each as it stood, under its header.
// The elements of a JSON array become JSON Lines, and a byte that is not UTF-8 becomes U+FFFD.
class RefusedRows {
 public:
  // What the remark adds to the file.
  std::string text_for(const Remark& remark);

 private:
  std::string header_;
};

}  // namespace tinyhop::transfer
