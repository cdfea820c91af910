#pragma once

#include "domain/link/options.hpp"
#include "domain/packing.hpp"

namespace tinyhop::link {

// Reads what follows the format's number in the options that tinyhop 0.1 stored.
Options take_options_format_1(Unpacker& in);

}  // namespace tinyhop::link
