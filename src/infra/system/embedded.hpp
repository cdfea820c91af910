#pragma once

#include <string_view>
#include <vector>

// Files compiled into the binary by cmake/embed.cmake, in order of path.
namespace tinyhop::embedded {

struct File {
  std::string_view path;
  std::string_view content;
};

std::vector<File> migrations();
std::vector<File> postgres_scripts();
std::vector<File> redis_scripts();
std::vector<File> specification();
std::vector<File> web();

}  // namespace tinyhop::embedded
