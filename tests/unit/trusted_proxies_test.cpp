#include "infra/http/routing/trusted_proxies.hpp"

#include <gtest/gtest.h>

#include "support/results.hpp"

namespace tinyhop::http {
namespace {

IpAddress v4(std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, a, b, c, d}};
}

IpAddress client_behind(const std::vector<std::string>& networks,
                        std::initializer_list<std::string_view> forwarded) {
  std::vector<Header> headers;
  for (const std::string_view value : forwarded) headers.push_back({"x-forwarded-for", value});
  return testing::must(TrustedProxies::parse(networks))
      .client_of({.headers = headers, .peer = v4(127, 0, 0, 1)});
}

TEST(TrustedProxies, TheClientIsTheNearestHopThatIsNotTrusted) {
  const std::vector<std::string> networks{"127.0.0.1", "198.51.100.0/25", "2001:db8::/32"};
  const IpAddress visitor = v4(203, 0, 113, 9);
  EXPECT_EQ(client_behind(networks, {"203.0.113.9, 198.51.100.2"}), visitor);
  EXPECT_EQ(client_behind(networks, {"192.0.2.1,203.0.113.9", "2001:db8::1"}), visitor);
  EXPECT_EQ(client_behind(networks, {"203.0.113.9, 198.51.100.128"}), v4(198, 51, 100, 128));
  EXPECT_EQ(client_behind(networks, {"203.0.113.9, nonsense, 198.51.100.2"}), v4(198, 51, 100, 2));
  EXPECT_EQ(client_behind(networks, {}), v4(127, 0, 0, 1));
}

TEST(TrustedProxies, AHopMayCarryAPort) {
  const std::vector<std::string> networks{"127.0.0.1", "2001:db8::/32"};
  EXPECT_EQ(client_behind(networks, {"203.0.113.9:50123, [2001:db8::1]:443, [2001:db8::2]"}),
            v4(203, 0, 113, 9));
  EXPECT_EQ(client_behind(networks, {"203.0.113.9, ["}), v4(127, 0, 0, 1));
}

TEST(TrustedProxies, TheHeaderOfAnyOtherPeerIsIgnored) {
  EXPECT_EQ(client_behind({}, {"203.0.113.9"}), v4(127, 0, 0, 1));
  EXPECT_EQ(client_behind({"127.0.0.2"}, {"203.0.113.9"}), v4(127, 0, 0, 1));
}

TEST(TrustedProxies, RefusesWhatIsNoNetwork) {
  for (const char* text : {"proxy.example", "10.0.0.0/33", "10.0.0.0/", "::/129", "10.0.0/8"}) {
    EXPECT_FALSE(TrustedProxies::parse(std::vector<std::string>{text})) << text;
  }
}

}  // namespace
}  // namespace tinyhop::http
