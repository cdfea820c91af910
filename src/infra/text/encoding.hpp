#pragma once

#include <string>
#include <string_view>

#include "domain/base/result.hpp"

namespace tinyhop::text {

// A text encoding that iconv knows. Each conversion starts afresh, with no state from the last.
class Encoding {
 public:
  struct Decoded {
    std::string utf8;
    std::size_t bytes_used;
  };

  static Result<Encoding> named(std::string_view name);

  // The whole characters at the start of `bytes` that fit in `max_size` bytes of UTF-8.
  [[nodiscard]] Result<Decoded> decode(std::string_view bytes, std::size_t max_size) const;

 private:
  explicit Encoding(std::string_view name) : name_(name) {}

  std::string name_;
};

}  // namespace tinyhop::text
