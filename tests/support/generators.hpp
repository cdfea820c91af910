#pragma once

#include <string>
#include <vector>

#include "domain/base/ascii.hpp"
#include "support/rapidcheck.hpp"

namespace tinyhop::testing {

// Inside a property: up to `most` of `pieces`, strung together. Unlike arbitrary bytes, such text
// often gets past a parser's first checks.
inline std::string text_from(const std::vector<std::string>& pieces, std::size_t most) {
  const auto count = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, most + 1));
  const auto piece = rc::gen::elementOf(pieces);
  return ascii::join(*rc::gen::container<std::vector<std::string>>(count, piece), "");
}

}  // namespace tinyhop::testing
