#pragma once

#include <filesystem>
#include <string>

#include "domain/base/result.hpp"

namespace tinyhop::system {

// The whole of a file of at most 1 MB, such as settings or a key. It may be a pipe.
Result<std::string> read_small_file(const std::filesystem::path& path);

}  // namespace tinyhop::system
