#pragma once

#include <memory>
#include <string_view>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

enum class IfMissing { fail, create };

// The driver for a `database.url`. Logs where it is if it had to be created. A PostgreSQL
// database must exist, and counts as missing while it has no tables.
Result<std::unique_ptr<Driver>> open_driver(std::string_view url, IfMissing if_missing, Log& log,
                                            const ServerLimits& limits = {});

}  // namespace tinyhop::db
