#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <utility>

namespace tinyhop {

// Every way in which a request can be expected to fail.
enum class Fault {
  unreadable,  // Not the format it claims to be.
  invalid,     // Readable, but against a rule.
  too_large,
  unauthenticated,  // Credentials are missing or wrong.
  forbidden,        // The caller is known, and may not.
  not_found,
  gone,
  code_taken,
  conflict,
  rate_limited,
  unavailable,  // The store or a queue cannot take it now. Never a stand-in for `not_found`.
  internal,
};

// The allowance that a `rate_limited` request ran into.
struct Quota {
  std::string name;
  std::int64_t limit;
  std::int64_t remaining;
  std::chrono::seconds window;
};

struct Error {
  Fault fault;
  std::string detail;   // For the user: names the cause, and the cure if there is one.
  std::string field{};  // The input at fault, if it is one.
  std::chrono::seconds retry_after{};
  std::optional<Quota> quota{};

  // Blames a named input, which a parser on its own cannot know.
  [[nodiscard]] Error in(std::string name) && {
    field = std::move(name);
    return std::move(*this);
  }

  [[nodiscard]] std::string message() const {
    return field.empty() ? detail : field + ": " + detail;
  }
};

// A value, or the expected failure that stands in its place. Unlike `std::expected` it is made from
// a bare `Error`, and throws if it is asked for a value that it lacks.
template <class T>
class [[nodiscard]] Result {
 public:
  Result()
    requires std::is_void_v<T>
  = default;
  template <std::convertible_to<T> U = T>
    requires(!std::is_void_v<T>)
  Result(U&& value) : state_(std::in_place, std::forward<U>(value)) {}
  Result(Error error) : state_(std::unexpect, std::move(error)) {}

  explicit operator bool() const { return state_.has_value(); }
  [[nodiscard]] bool is(Fault fault) const { return !*this && error().fault == fault; }

  template <class Self>
  decltype(auto) operator*(this Self&& self) {
    return std::forward<Self>(self).state_.value();
  }
  auto* operator->(this auto&& self) { return &*self; }

  [[nodiscard]] const Error& error() const& { return state_.error(); }
  [[nodiscard]] Error error() && { return std::move(state_).error(); }

  // The same result, with any failure blamed on the input `field`.
  Result in(std::string field) && {
    if (!*this) return std::move(*this).error().in(std::move(field));
    return std::move(*this);
  }

 private:
  std::expected<T, Error> state_;
};

}  // namespace tinyhop

// The value of a Result, or else a return of its error from the calling function.
#define TRY(...)                                           \
  __extension__({                                          \
    auto try_result = (__VA_ARGS__);                       \
    if (!try_result) return std::move(try_result).error(); \
    *std::move(try_result);                                \
  })
