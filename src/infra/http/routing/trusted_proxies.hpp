#pragma once

#include <span>
#include <string>
#include <vector>

#include "domain/base/result.hpp"
#include "infra/http/message.hpp"

namespace tinyhop::http {

// The peers whose word on a request's origin counts. Safe from any thread.
class TrustedProxies {
 public:
  // Each is an address, or a network such as `10.0.0.0/8`.
  static Result<TrustedProxies> parse(std::span<const std::string> networks);

  [[nodiscard]] bool includes(const IpAddress& address) const;

  // The nearest hop that is not a trusted proxy. Allocates nothing.
  [[nodiscard]] IpAddress client_of(const Request& request) const;

 private:
  struct Network {
    IpAddress address;
    std::size_t bits;
  };

  std::vector<Network> networks_;
};

}  // namespace tinyhop::http
