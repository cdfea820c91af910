#pragma once

#include <optional>
#include <string>

#include "domain/account/actor.hpp"
#include "domain/base/result.hpp"
#include "domain/certificate/validity.hpp"
#include "domain/domains/domains.hpp"

namespace tinyhop::certificate {

// What an admin is told of a domain's certificate.
struct State {
  enum class Status {
    pending,  // The first is on its way.
    valid,
    expired,
    failed,  // There is none, and `error` says why.
    none,    // None is sought, as the name is not a public one.
  };

  static State of(const Validity& validity, Instant now) {
    return {now < validity.until ? Status::valid : Status::expired, validity};
  }

  Status status;
  std::optional<Validity> validity{};
  std::string error{};                       // Also of a renewal, while the old one is served.
  std::optional<Instant> next_attempt_at{};  // At an order, which may be a renewal.
};

// Where the domains' certificates come from. Safe from any thread.
class Source {
 public:
  virtual ~Source() = default;

  // Never blocks.
  [[nodiscard]] virtual State state_of(const domains::Domain& domain) const = 0;

  // Ends the pause after a failure. Fails with `rate_limited` if the authority would not allow it.
  virtual Result<void> retry(const account::Actor& actor, const domains::Domain& domain) = 0;
};

inline Error no_source() {
  return {Fault::conflict,
          "no certificates are ordered, as neither server.https nor tls.listen is set here"};
}

}  // namespace tinyhop::certificate
