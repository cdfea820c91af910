#pragma once

#include "infra/http/redirect/https_redirect.hpp"
#include "infra/http/redirect/redirect_handler.hpp"

namespace tinyhop::http {

// The front of the plain listener of a server that also has a TLS one. Links and probes are served
// as they are there, and all else is sent there.
class PlainFront final : public Handler {
 public:
  PlainFront(RedirectHandler& front, HttpsRedirect to_https)
      : front_(front), to_https_(std::move(to_https)) {}

  void handle(const Request& request, Exchange& exchange) override {
    front_.handle(request, exchange, &to_https_);
  }

  [[nodiscard]] Response refusal(int status, std::string_view detail) const override {
    return front_.refusal(status, detail);
  }

 private:
  RedirectHandler& front_;
  HttpsRedirect to_https_;
};

}  // namespace tinyhop::http
