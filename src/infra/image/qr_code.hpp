#pragma once

#include <string>
#include <vector>

#include "domain/base/result.hpp"

namespace tinyhop::image {

// A QR code with medium error correction, black on white, with the margin that scanners need.
class QrCode {
 public:
  // Throws for more than 2,331 bytes.
  explicit QrCode(const std::string& text);

  // Both are `size` pixels wide and high.
  [[nodiscard]] std::string svg(int size) const;

  // Every module gets the same whole number of pixels, and the margin takes what is left.
  // Fails with `invalid` if there is not a pixel for each.
  [[nodiscard]] Result<std::string> png(int size) const;

 private:
  // Dark modules side by side, counted from the corner of the margin.
  struct Run {
    int x;
    int y;
    int length;
  };

  int side_;
  std::vector<Run> runs_;
};

}  // namespace tinyhop::image
