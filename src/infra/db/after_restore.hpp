#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "domain/base/crypto.hpp"
#include "domain/base/result.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

using Counters = std::map<std::string, std::int64_t>;

// Those of the generators, as far as they can be read.
Counters counters_of(Driver& driver);

struct AfterRestore {
  Instant now;
  std::string origin;     // For the audit log.
  std::string counter{};  // That of the generator in use, if it counts.
  bool recycles_codes = false;
  std::optional<std::int64_t> links_since{};  // The most that were made after the backup.
  Counters replaced{};                        // Those of the database that this one replaces.
};

struct Restored {
  std::int64_t links = 0;
  std::optional<Instant> as_of{};  // No later than the backup.
  std::int64_t skipped_codes = 0;
};

// A backup knows nothing of what was handed out after it was made. This has a restored database
// hand out none of that again: the codes that generators count to, the ids of accounts, which
// tokens name, and manage tokens. It suits every schema, and must come before any server.
Result<Restored> skip_what_was_issued(Driver& driver, Random& random, const AfterRestore& plan);

}  // namespace tinyhop::db
