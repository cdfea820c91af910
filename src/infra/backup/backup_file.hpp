#pragma once

#include <stop_token>
#include <string>

#include "domain/backup/backup.hpp"

// Each gives the database that a backup holds, and can be read once.
namespace tinyhop::backup {

// A file in any form that tinyhop writes, or standard input for `-`.
Result<ByteSource> database_in_file(const std::string& path, const std::string& passphrase,
                                    const std::stop_token& stop);

// With a passphrase, it refuses a backup that is not encrypted: whoever can write to the store
// could have made that.
Result<ByteSource> database_in_store(Store& store, const Backup& backup,
                                     const std::string& passphrase, const std::stop_token& stop);

}  // namespace tinyhop::backup
