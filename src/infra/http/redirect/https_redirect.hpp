#pragma once

#include <string>

#include "domain/domains/domains.hpp"
#include "infra/http/message.hpp"

namespace tinyhop::http {

// Answers a request that came unencrypted, and is served only over HTTPS. Safe from any thread.
class HttpsRedirect {
 public:
  // `origin` is that of the base URL.
  HttpsRedirect(const domains::Domains& domains, std::string origin)
      : domains_(domains), origin_(std::move(origin)) {}

  // A request with a credential is refused. A client that followed a redirect would work, and go on
  // showing its secret to the network.
  [[nodiscard]] Response answer(const Request& request) const;

 private:
  const domains::Domains& domains_;
  std::string origin_;
};

}  // namespace tinyhop::http
