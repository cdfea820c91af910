#include "domain/account/password.hpp"

#include "domain/base/utf8.hpp"

namespace tinyhop::account {

Result<Password> Password::parse(std::string_view text) {
  if (!utf8::is_printable(text)) {
    return Error{Fault::invalid, "must be UTF-8 text without control characters"};
  }
  if (const std::size_t length = utf8::length(text); length < min_length || length > max_length) {
    return Error{Fault::invalid, "must have " + std::to_string(min_length) + " to " +
                                     std::to_string(max_length) + " characters"};
  }
  return Password(text);
}

}  // namespace tinyhop::account
