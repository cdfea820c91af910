#pragma once

#include <memory>
#include <string_view>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

// Follows whichever of the URL's hosts takes writes. Fails if none can be reached now.
Result<std::unique_ptr<Driver>> open_postgres(std::string_view url, const ServerLimits& limits,
                                              Log& log);

// A standby, for reading. It need not be up yet.
Result<std::unique_ptr<Driver>> open_postgres_replica(std::string_view url,
                                                      const ServerLimits& limits, Log& log);

}  // namespace tinyhop::db
