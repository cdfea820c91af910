#pragma once

#include <filesystem>
#include <functional>

#include "domain/base/result.hpp"

namespace tinyhop::system {

using FileFiller = std::function<Result<void>(const std::filesystem::path& draft)>;

// Makes a file that only its owner can read, and that appears under `path` whole and synced or not
// at all. `fill` writes to an empty draft beside it. Fails with `conflict` if anything has that
// name, before or after.
Result<void> write_new_file(const std::filesystem::path& path, const FileFiller& fill);

}  // namespace tinyhop::system
