#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "domain/base/clock.hpp"

namespace tinyhop::webhook {

// The numbers are stored, as the bits of an EventSet.
enum class Event { link_created, link_updated, link_deleted, clicks };

inline constexpr std::array<std::string_view, 4> event_names{"link.created", "link.updated",
                                                             "link.deleted", "clicks"};

using EventSet = std::bitset<event_names.size()>;

enum class Health { untried, working, failing };
inline constexpr std::array<std::string_view, 3> health_names{"untried", "working", "failing"};

// What it says of deliveries is about its present URL.
struct Webhook {
  std::int64_t id = 0;
  std::string url{};
  std::string secret{};
  EventSet events{};
  Instant created_at{};

  std::int64_t failures = 0;  // Since the last delivery.
  std::string last_error{};
  std::optional<Instant> last_delivered_at{};
  std::int64_t dropped = 0;
  std::int64_t queued = 0;
  std::int64_t retrying = 0;  // Those of `queued` that have failed.

  [[nodiscard]] Health health() const {
    if (failures > 0 || retrying > 0) return Health::failing;
    return last_delivered_at ? Health::working : Health::untried;
  }
};

// One event on its way to one webhook.
struct Message {
  std::int64_t id = 0;
  Instant created_at{};
  std::int64_t failures = 0;
  std::string body{};
};

}  // namespace tinyhop::webhook
