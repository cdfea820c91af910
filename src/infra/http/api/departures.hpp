#pragma once

#include <string>

#include "domain/crypto.hpp"
#include "domain/link/route.hpp"
#include "domain/visit/record/visitor_classifier.hpp"
#include "infra/http/api/trusted_proxies.hpp"

namespace tinyhop::api {

struct Redirect {
  int status;
  std::string_view location;  // Lasts as long as its route, and until this thread's next redirect.

  [[nodiscard]] http::Response response() const;
};

// A link can expire just after it was looked up. Without a fallback, that last visit goes ahead.
inline bool falls_back(const link::Route& route, const link::Terms& terms, Instant now) {
  return !terms.fallback.empty() && route.has_expired(now);
}

// Works out where a visitor who may pass goes, and counts the click. Safe from any thread. It
// allocates only while a thread's buffers are growing, and blocks only if the sink does.
class Departures {
 public:
  struct Ports {
    visit::VisitSink& visits;
    const visit::Countries* countries;  // May be null.
    const TrustedProxies& proxies;
    Random& random;
  };

  Departures(const Ports& ports, std::string country_header)
      : ports_(ports), country_header_(std::move(country_header)) {}

  [[nodiscard]] bool blocks() const { return ports_.visits.blocks(); }

  // What the request says of its visitor. It borrows from the request.
  [[nodiscard]] visit::Hit hit_of(const http::Request& request, const link::Route& route,
                                  Instant now) const;

  // To the target that the link's rules and variants choose; once it has expired, to its fallback.
  Redirect send_on(const http::Request& request, const link::Route& route, Instant now) const;

  // The link must have one.
  Redirect to_fallback(const http::Request& request, const link::Route& route, Instant now) const;

 private:
  void count(const http::Request& request, const visit::Hit& hit) const;

  [[nodiscard]] link::Destination choose(const link::Route& route, const link::Terms& terms,
                                         const visit::Hit& hit, std::string_view query) const;

  Ports ports_;
  std::string country_header_;
};

}  // namespace tinyhop::api
