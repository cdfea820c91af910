#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "domain/base/clock.hpp"
#include "infra/http/routing/trusted_proxies.hpp"

namespace tinyhop::http {

// Notices a proxy in front of this server that is not trusted. Safe from any thread.
//
// Visitors' own proxies send `X-Forwarded-For` too. So it takes a peer for the operator's only if
// that is on a private network, or says that it is a CDN.
class ProxyWatch {
 public:
  ProxyWatch(const TrustedProxies& proxies, const Clock& clock)
      : proxies_(proxies), clock_(clock) {}

  // Allocates nothing, and takes a lock at most once a second.
  void observe(const Request& request) {
    if (!request.header("X-Forwarded-For").empty() && !proxies_.includes(request.peer)) {
      note(request);
    }
  }

  // The address of one that was seen in the last hour.
  [[nodiscard]] std::optional<std::string> untrusted() const;

 private:
  void note(const Request& request);

  const TrustedProxies& proxies_;
  const Clock& clock_;
  std::atomic<Tick> seen_at_ = Tick::min();
  mutable std::mutex mutex_;  // Guards `peer_`.
  IpAddress peer_;
};

}  // namespace tinyhop::http
