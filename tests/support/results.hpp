#pragma once

#include <stdexcept>

#include "domain/base/result.hpp"

namespace tinyhop::testing {

// The value of a result that has to be a success; a failure ends the test with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error("unexpected failure: " + result.error().message());
  return *std::move(result);
}

// The message of a failure, for matching; "(no error)" for a success.
template <class T>
std::string message_of(const Result<T>& result) {
  return result ? "(no error)" : result.error().message();
}

}  // namespace tinyhop::testing
