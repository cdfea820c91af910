#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "domain/base/result.hpp"

namespace tinyhop::http {

// The name and content of each part of a `multipart/form-data` body, as views into it.
Result<std::vector<std::pair<std::string_view, std::string_view>>> multipart_parts(
    std::string_view content_type, std::string_view body, std::size_t max_parts);

}  // namespace tinyhop::http
