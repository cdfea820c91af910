#include "infra/system/disk.hpp"

#include <algorithm>

namespace tinyhop::system {

std::optional<DiskSpace> disk_space(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space(path, error);
  if (error || space.capacity == 0) return std::nullopt;
  return DiskSpace{static_cast<std::int64_t>(space.capacity),
                   static_cast<std::int64_t>(space.available)};
}

Result<void> check_spare_room(const std::filesystem::path& path) {
  constexpr std::int64_t usual_reserve = 128 << 20;
  const std::optional<DiskSpace> space = disk_space(path);
  if (!space || space->free >= std::min(usual_reserve, space->total / 10)) return {};
  return Error{Fault::unavailable,
               "the disk of " + absolute(path).parent_path().string() + " is too full"};
}

}  // namespace tinyhop::system
