#pragma once

#include <string>

#include "domain/backup/bytes.hpp"

// The format that docs/backup.md describes, by libsodium.
namespace tinyhop::backup {

inline constexpr std::string_view encrypted_start = "tinyhop-backup-1";

ByteSource encrypted(ByteSource plain, std::string passphrase);

// Gives only bytes that were encrypted with that passphrase, in their order. Fails with
// `unreadable` at the first that were not, and if any are missing at the end.
ByteSource decrypted(ByteSource sealed, std::string passphrase);

}  // namespace tinyhop::backup
