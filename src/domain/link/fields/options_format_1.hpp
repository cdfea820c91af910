#pragma once

#include "domain/base/packing.hpp"
#include "domain/link/options.hpp"

namespace tinyhop::link {

// Reads what follows the format's number in the options that tinyhop 0.1 stored.
Options take_options_format_1(Unpacker& in);

// The bytes that 0.1 gave these options, its format's number included. Nothing if it had no such
// options. They are never stored, but the fingerprints of idempotent requests are made of them.
std::optional<std::string> in_format_1(const Options& options);

}  // namespace tinyhop::link
