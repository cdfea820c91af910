#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tinyhop::transfer {

// What the replies of another shortener's API say, around their links, of the pages that they are
// among. A file may be several replies joined, in any order.
class JsonPages {
 public:
  // Takes note of the members that start in the first `size` bytes of `text`.
  void read(std::string_view text, std::size_t size);

  // A sentence on what a file of so many rows lacks, if it lacks anything.
  [[nodiscard]] std::optional<std::string> shortfall(std::int64_t rows) const;

  // Digits and underscores.
  [[nodiscard]] std::string to_text() const;
  static std::optional<JsonPages> from_text(std::string_view text);

 private:
  static constexpr std::int64_t most = 1'000'000'000'000;
  static constexpr std::size_t most_gaps = 100;

  struct Gap {
    std::int64_t first;
    std::int64_t last;
  };

  void note(std::string_view name, std::string_view value);
  void note_page(std::int64_t page);

  // Zero where nothing has been said.
  std::int64_t page_count_ = 0;
  std::int64_t link_count_ = 0;
  std::int64_t page_size_ = 0;
  std::int64_t first_link_ = 0;  // Of a page whose size is still to come, counted from one.

  bool goes_on_ = false;
  std::vector<Gap> gaps_{{1, most}};  // The pages that have not been seen, in order.
};

}  // namespace tinyhop::transfer
