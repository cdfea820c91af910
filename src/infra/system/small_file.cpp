#include "infra/system/small_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace tinyhop::system {

Result<std::string> read_small_file(const std::filesystem::path& path) {
  constexpr std::size_t largest = std::size_t{1024} * 1024;
  std::ifstream file(path, std::ios::binary);
  std::string content;
  for (std::array<char, 4096> piece{}; file && content.size() <= largest;) {
    content.append(piece.data(), file.read(piece.data(), piece.size()).gcount());
  }
  if (content.size() > largest) return Error{Fault::invalid, "the file is larger than 1MB"};
  if (!file.eof()) {
    return Error{Fault::invalid, "cannot read the file: " + std::generic_category().message(errno)};
  }
  return content;
}

}  // namespace tinyhop::system
