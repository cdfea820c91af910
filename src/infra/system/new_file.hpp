#pragma once

#include <chrono>
#include <filesystem>
#include <functional>

#include "domain/base/result.hpp"

namespace tinyhop::system {

using FileFiller = std::function<Result<void>(const std::filesystem::path& draft)>;

// Makes a file that only its owner can read, and that appears under `path` whole and synced or not
// at all. `fill` writes to an empty draft beside it. Fails with `conflict` if anything has that
// name, before or after.
Result<void> write_new_file(const std::filesystem::path& path, const FileFiller& fill);

// Within one folder, and synced. Fails with `conflict` if anything has the new name.
Result<void> rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to);

// Those that a crash has left, and that nothing has written to for that long.
void remove_drafts(const std::filesystem::path& folder, std::chrono::seconds age);

}  // namespace tinyhop::system
