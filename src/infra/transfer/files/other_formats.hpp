#pragma once

#include <string_view>

#include "domain/base/result.hpp"

namespace tinyhop::transfer {

// Given a file's start, fails for a format that people have their links in but that cannot be
// imported. The message names it, and what to save instead.
Result<void> refuse_other_formats(std::string_view start);

}  // namespace tinyhop::transfer
