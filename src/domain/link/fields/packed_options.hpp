#pragma once

#include <string>
#include <string_view>

#include "domain/base/tagged.hpp"
#include "domain/link/options.hpp"

// How a link's options are stored: the number 2, and then one text, so that a record which is cut
// short is noticed. The text is the tagged fields of those options that are not at their defaults.
namespace tinyhop::link {

inline constexpr std::size_t max_packed_options_size = std::size_t{64} * 1024;

// Empty for a plain link.
std::string pack_options(const Options& options);

// The inverse, which also reads what earlier versions stored. Bytes that are damaged, or that have
// an essential field of a later version, become `Options::unreadable`.
Options unpack_options(std::string_view bytes);

// Reads in place what `pack_options` gave for options that are readable.
tagged::Reader packed_fields(std::string_view bytes);

}  // namespace tinyhop::link
