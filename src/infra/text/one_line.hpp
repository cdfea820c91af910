#pragma once

#include <string>
#include <string_view>

namespace tinyhop::text {

// UTF-8 `text` with a single space for each run of spaces and control characters, none at either
// end, and cut to `max_size` bytes between two characters.
std::string one_line(std::string_view text, std::size_t max_size);

}  // namespace tinyhop::text
