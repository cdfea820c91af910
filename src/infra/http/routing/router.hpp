#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "infra/http/routing/route.hpp"

namespace tinyhop::http {

// Finds the first route that fits a request. Safe from any thread.
class Router {
 public:
  struct Match {
    const Route* route = nullptr;
    std::vector<std::string> captures{};
  };

  explicit Router(Routes routes) : routes_(std::move(routes)) {}

  [[nodiscard]] Match find(Method method, std::string_view path) const;

  // The value of an `Allow` header. Empty if no route has that path.
  [[nodiscard]] std::string methods_for(std::string_view path) const;

 private:
  Routes routes_;
};

}  // namespace tinyhop::http
