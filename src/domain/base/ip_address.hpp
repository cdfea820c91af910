#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace tinyhop {

// An IPv6 address, or an IPv4 one in its mapped form (::ffff:a.b.c.d).
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] bool is_v4() const {
    constexpr std::array<std::uint8_t, 12> mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
    return std::equal(mapped.begin(), mapped.end(), bytes.begin());
  }

  // What one client controls: its IPv4 address, or its whole IPv6 /64.
  [[nodiscard]] IpAddress subscriber() const {
    IpAddress network = *this;
    if (!is_v4()) std::fill(network.bytes.begin() + 8, network.bytes.end(), 0);
    return network;
  }

  friend bool operator==(const IpAddress&, const IpAddress&) = default;
};

}  // namespace tinyhop
