#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "domain/url/target.hpp"

namespace tinyhop::abuse {

// Reads a list of domains in the forms in which such lists are published, a line at a time and in
// flat memory. A line that may mean anything but "ban this whole host" is refused, not guessed at.
class Blocklist {
 public:
  static constexpr std::size_t max_line_size = url::Target::max_size;

  struct Line {
    std::int64_t number;
    Result<std::vector<std::string>> hosts;  // None for a comment or a blank line.
  };

  Blocklist(std::istream& text, const url::TargetParser& targets)
      : text_(text), targets_(targets) {}

  // Nothing at the end. Fails with `unreadable` if no more can be read.
  Result<std::optional<Line>> next();

 private:
  bool read_line();
  [[nodiscard]] Result<std::vector<std::string>> hosts_in(std::string_view line) const;
  [[nodiscard]] Result<std::string> domain_in(std::string_view word) const;

  std::istream& text_;
  const url::TargetParser& targets_;
  std::string line_;  // Cut off a byte past the limit.
  std::int64_t number_ = 0;
};

}  // namespace tinyhop::abuse
