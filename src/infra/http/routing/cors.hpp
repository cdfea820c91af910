#pragma once

#include <string>
#include <vector>

#include "infra/http/message.hpp"

namespace tinyhop::http {

// Lets pages on the listed origins, or on any for `*`, call the API with a bearer credential.
class Cors {
 public:
  explicit Cors(std::vector<std::string> origins = {}) : origins_(std::move(origins)) {}

  // Adds the headers that `response` needs, including those for a preflight.
  void annotate(const Request& request, Response& response) const;

 private:
  std::vector<std::string> origins_;
};

}  // namespace tinyhop::http
