#include <gmock/gmock.h>

#include "domain/certificate/certificate.hpp"
#include "domain/status/checks.hpp"
#include "support/fakes.hpp"

namespace tinyhop::status {
namespace {

using std::chrono::days;

Level level_with(Duration life, Duration left, const std::string& error = "") {
  const Instant now = testing::FakeClock().now();
  certificate::State state = certificate::State::of({now + left - life, now + left}, now);
  state.error = error;
  return check_certificates(std::vector<DomainCertificate>{{"s.example", state}}, now).level;
}

TEST(StatusChecks, ACertificateFailsOnlyOnceItsRenewalIsLongOverdue) {
  EXPECT_EQ(level_with(days(6), days(3)), Level::ok);
  EXPECT_EQ(level_with(days(6), days(2), "refused"), Level::warning);
  EXPECT_EQ(level_with(days(6), days(1)), Level::failing);
  EXPECT_EQ(level_with(days(365), days(30)), Level::ok);
  EXPECT_EQ(level_with(days(365), days(20)), Level::failing);
  EXPECT_EQ(level_with(days(90), days(-1)), Level::failing);
}

TEST(StatusChecks, ADiskNeedsRoomForACopyOfTheDatabase) {
  constexpr std::int64_t gigabyte = 1 << 30;
  const auto level = [](std::int64_t database, std::int64_t disk, std::int64_t free) {
    return check_disk({false, database * gigabyte, disk * gigabyte, free * gigabyte}).level;
  };
  EXPECT_EQ(level(1, 1000, 50), Level::ok);
  EXPECT_EQ(level(40, 100, 50), Level::warning);
  EXPECT_EQ(level(0, 50, 4), Level::warning);
  EXPECT_EQ(level(0, 50, 0), Level::failing);
}

TEST(StatusChecks, LostClicksOutrankFullQueues) {
  EXPECT_EQ(check_queues({}).level, Level::ok);
  EXPECT_EQ(check_queues({.refusing = {"slow"}}).level, Level::warning);
  const Check both = check_queues({.refusing = {"slow"}, .has_dropped_clicks = true});
  EXPECT_EQ(both.level, Level::failing);
  EXPECT_EQ(both.details.size(), 2);
}

TEST(PublicNames, AreThoseThatAnAuthorityCouldReach) {
  for (const char* name : {"s.example", "xn--bcher-kva.example", "1.co", "a.xn--p1ai"}) {
    EXPECT_TRUE(certificate::is_public_name(name)) << name;
  }
  for (const char* name : {"go", "localhost", "a.localhost", "nas.home.arpa", "go.internal",
                           "192.0.2.7", "[2001:db8::1]", "a_b.example"}) {
    EXPECT_FALSE(certificate::is_public_name(name)) << name;
  }
}

}  // namespace
}  // namespace tinyhop::status
