#pragma once

#include <stop_token>
#include <variant>

#include "domain/certificate/certificate.hpp"

namespace tinyhop::certificate {

// Whoever issues certificates. Calls block, and are for one thread at a time.
//
// A call fails with `unavailable` if the authority gave no answer to the question, and with `gone`
// if it no longer knows the order. Any other failure is its refusal, with its reason.
class Authority {
 public:
  struct Wait {
    Duration at_least{};
  };
  using Progress = std::variant<Wait, Issued>;

  virtual ~Authority() = default;

  // Tells it from any other.
  [[nodiscard]] virtual const std::string& url() const = 0;

  virtual Result<Order> place(std::string_view name, const std::stop_token& stop) = 0;

  // Does the next thing that the order needs. Its proof must be served by now.
  virtual Result<Progress> advance(std::string_view name, Order& order,
                                   const std::stop_token& stop) = 0;
};

}  // namespace tinyhop::certificate
