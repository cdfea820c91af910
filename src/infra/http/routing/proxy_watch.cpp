#include "infra/http/routing/proxy_watch.hpp"

#include <arpa/inet.h>

#include <array>

namespace tinyhop::http {

void ProxyWatch::note(const Request& request) {
  const Tick now = clock_.tick();
  if (now < seen_at_.load() + std::chrono::seconds(1)) return;
  if (!request.peer.is_private() && request.header("CDN-Loop").empty()) return;
  const std::scoped_lock lock(mutex_);
  peer_ = request.peer;
  seen_at_ = now;
}

std::optional<std::string> ProxyWatch::untrusted() const {
  const std::scoped_lock lock(mutex_);
  if (seen_at_.load() + std::chrono::hours(1) < clock_.tick()) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> text{};
  return peer_.is_v4() ? inet_ntop(AF_INET, &peer_.bytes[12], text.data(), text.size())
                       : inet_ntop(AF_INET6, peer_.bytes.data(), text.data(), text.size());
}

}  // namespace tinyhop::http
