#pragma once

#include <string>
#include <string_view>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::system {

// RFC 3339 in UTC, with milliseconds only where there are some.
std::string to_rfc3339(Instant instant);

// Needs an offset or `Z`, and a year from 1970 to 9999.
Result<Instant> from_rfc3339(std::string_view text);

}  // namespace tinyhop::system
