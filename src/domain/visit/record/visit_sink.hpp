#pragma once

#include <string_view>

#include "domain/base/clock.hpp"
#include "domain/base/ids.hpp"
#include "domain/base/ip_address.hpp"

namespace tinyhop::visit {

// One redirect that was served, as the request showed it. The views live for one call.
struct Hit {
  LinkId link = LinkId::none;
  AccountId owner = AccountId::nobody;
  Instant at{};
  bool is_probe = false;  // A `HEAD` or a prefetch: nobody is looking at the target.
  bool from_qr = false;
  IpAddress address{};
  std::string_view user_agent{};
  std::string_view referrer{};
  std::string_view accept_language{};
  std::string_view country{};  // As a trusted proxy gave it, if one did.
  std::string_view variant{};  // Which of the link's targets was served, if it has several.
};

class VisitSink {
 public:
  virtual ~VisitSink() = default;

  // Safe from any thread.
  virtual void record(const Hit& hit) = 0;

  // Whether `record` may wait for the store, and so must be kept off the event loops.
  [[nodiscard]] virtual bool blocks() const = 0;
};

}  // namespace tinyhop::visit
