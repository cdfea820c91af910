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

  // Whether it is this machine's, or on a network that the internet does not route.
  [[nodiscard]] bool is_private() const {
    if (!is_v4()) {
      const bool is_link_local = bytes[0] == 0xfe && bytes[1] >> 6U == 2;
      return bytes[0] >> 1U == 0x7e || is_link_local ||
             *this == IpAddress{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
    }
    const unsigned first = bytes[12];
    const unsigned second = bytes[13];
    return first == 10 || first == 127 || (first == 172 && second >> 4U == 1) ||
           (first == 192 && second == 168) || (first == 169 && second == 254) ||
           (first == 100 && second >> 6U == 1);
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
