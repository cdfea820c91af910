#pragma once

#include <string>
#include <string_view>

#include "domain/base/result.hpp"

namespace tinyhop {

// The service's own signing keys. Calls may block, and are safe from any thread.
class SecretRepo {
 public:
  virtual ~SecretRepo() = default;

  // Drawn at random on first use; from then on the same for every instance.
  virtual Result<std::string> secret(std::string_view name) = 0;
};

}  // namespace tinyhop
