#include "infra/crypto/base64.hpp"

#include <sodium.h>

namespace tinyhop::crypto {
namespace {

int variant_of(Base64 alphabet) {
  return alphabet == Base64::url ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                 : sodium_base64_VARIANT_ORIGINAL;
}

}  // namespace

std::string to_base64(std::span<const std::byte> bytes, Base64 alphabet) {
  std::string text(sodium_base64_encoded_len(bytes.size(), variant_of(alphabet)), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                    bytes.size(), variant_of(alphabet));
  text.pop_back();  // The terminator.
  return text;
}

std::optional<std::string> from_base64(std::string_view text, Base64 alphabet) {
  std::string bytes(text.size(), '\0');
  std::size_t length = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &length, nullptr, variant_of(alphabet)) != 0) {
    return std::nullopt;
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace tinyhop::crypto
