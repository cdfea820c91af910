#pragma once

#include <filesystem>
#include <memory>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

// Fails with `not_found` if there is no such file, and refuses one that is seen to be damaged.
Result<std::unique_ptr<Driver>> open_sqlite(const std::filesystem::path& path, Log& log);

// Makes an empty database that only its owner can read, unless the file exists.
Result<void> create_sqlite(const std::filesystem::path& path);

}  // namespace tinyhop::db
