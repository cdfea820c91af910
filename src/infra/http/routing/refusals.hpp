#pragma once

#include <map>

#include "domain/base/result.hpp"
#include "infra/http/message.hpp"

namespace tinyhop::http {

// Whether the client is a browser that is showing the address to a person.
bool wants_page(const Request& request);
// The same, unless it asks the API, whose errors are always problems.
bool gets_page(const Request& request);

// Tells of an error in the form that suits the client: a page or a problem.
// Safe from any thread.
class Refusals {
 public:
  using Pages = std::map<Fault, SharedResponse>;

  explicit Refusals(Pages pages) : pages_(std::move(pages)) {}

  [[nodiscard]] Response of(const Request& request, const Error& error) const;

  // The same, with no copy of a page that is the same for everyone.
  [[nodiscard]] SharedResponse shared(const Request& request, const Error& error) const;

 private:
  [[nodiscard]] SharedResponse page_for(const Request& request, Fault fault) const;

  Pages pages_;
};

}  // namespace tinyhop::http
