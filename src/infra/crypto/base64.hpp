#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tinyhop::crypto {

enum class Base64 {
  standard,  // With padding.
  url,       // Without padding, as in a JWT.
};

[[nodiscard]] std::string to_base64(std::span<const std::byte> bytes, Base64 alphabet);
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text, Base64 alphabet);

}  // namespace tinyhop::crypto
