#pragma once

#include <cstdint>

namespace tinyhop {

// Users and teams share one space of ids and names, so either can own a link.
enum class AccountId : std::int64_t { nobody = 0 };

// Stays with a link through renames and transfers, and is never given to another.
enum class LinkId : std::int64_t { none = 0 };

}  // namespace tinyhop
