#pragma once

#include "domain/backup/bytes.hpp"

// One Zstandard frame with a checksum, as the `zstd` command reads and writes.
namespace tinyhop::backup {

inline constexpr std::string_view compressed_start = "\x28\xb5\x2f\xfd";

ByteSource compressed(ByteSource plain);

// Fails with `unreadable` if it is damaged or cut short.
ByteSource decompressed(ByteSource frame);

}  // namespace tinyhop::backup
