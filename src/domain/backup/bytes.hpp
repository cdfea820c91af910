#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "domain/base/result.hpp"

// Files of any size, in flat memory. Compression and the like each turn one source into another.
namespace tinyhop::backup {

// Takes the next piece, which lasts for the call.
using ByteSink = std::function<Result<void>(std::string_view)>;

// Gives all its bytes in order, or fails at its own first failure or the sink's.
using ByteSource = std::function<Result<void>(const ByteSink&)>;

struct BlockSizes {
  std::size_t first;
  std::size_t later = first;
};

// Gives `sink` blocks of exactly those sizes, and returns the rest, which may be empty.
Result<std::string> in_blocks(const ByteSource& source, BlockSizes sizes, const ByteSink& sink);

}  // namespace tinyhop::backup
