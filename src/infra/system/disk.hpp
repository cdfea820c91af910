#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "domain/base/result.hpp"

namespace tinyhop::system {

struct DiskSpace {
  std::int64_t total;
  std::int64_t free;  // For a user other than root.
};

// Of the file system that has `path`. Nothing if that does not say.
std::optional<DiskSpace> disk_space(const std::filesystem::path& path);

// For whoever writes a large file, to ask as it goes. It fails while there is still room for a live
// database on the same disk: 128 MB, or a tenth of a small disk.
Result<void> check_spare_room(const std::filesystem::path& path);

}  // namespace tinyhop::system
