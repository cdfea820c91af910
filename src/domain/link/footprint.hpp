#pragma once

#include <cstddef>

#include "domain/link/link.hpp"

namespace tinyhop::link {

// About how many bytes of memory the link takes. That is up to a thousand times a small link's.
std::size_t footprint_of(const Link& link);

}  // namespace tinyhop::link
