#include "domain/backup/bytes.hpp"

namespace tinyhop::backup {

Result<std::string> in_blocks(const ByteSource& source, BlockSizes sizes, const ByteSink& sink) {
  std::string block;
  std::size_t size = sizes.first;
  TRY(source([&](std::string_view piece) -> Result<void> {
    while (!piece.empty()) {
      const std::string_view part = piece.substr(0, size - block.size());
      piece.remove_prefix(part.size());
      if (block.append(part).size() < size) break;
      TRY(sink(block));
      block.clear();
      size = sizes.later;
    }
    return {};
  }));
  return block;
}

}  // namespace tinyhop::backup
