#include <gmock/gmock.h>

#include <deque>
#include <random>
#include <vector>

#include "infra/http/server/quota.hpp"
#include "support/fakes.hpp"

namespace tinyhop::http {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class HttpQuota : public ::testing::Test {
 protected:
  // Claims are numbered from 0 as they are made.
  bool claim(int client, std::size_t size) {
    now += 1ms;
    claims.emplace_back(quota, Waker{&note, claims.size()});
    return claims.back().resize(limit::Caller(static_cast<AccountId>(client)), size, now);
  }

  Tick now;
  Quota quota{100};
  std::vector<std::uint64_t> revoked;
  std::function<void(std::uint64_t)> note = [this](std::uint64_t id) { revoked.push_back(id); };
  std::deque<Quota::Claim> claims;
};

TEST_F(HttpQuota, RoomComesFromTheClientThatHoldsMost) {
  ASSERT_TRUE(claim(1, 40));
  for (int count = 0; count < 3; ++count) ASSERT_TRUE(claim(2, 20));
  EXPECT_THAT(revoked, IsEmpty());
  EXPECT_TRUE(claim(3, 10));
  EXPECT_THAT(revoked, ElementsAre(1));
  EXPECT_EQ(quota.used(), 90);
  EXPECT_FALSE(claims[1].resize(limit::Caller(AccountId{2}), 20, now));
}

TEST_F(HttpQuota, TheClientThatWouldHoldMostIsItselfRefused) {
  ASSERT_TRUE(claim(1, 45));
  EXPECT_FALSE(claim(2, 60));
  EXPECT_FALSE(claim(3, 101));
  EXPECT_THAT(revoked, IsEmpty());
  EXPECT_EQ(quota.used(), 45);
}

TEST_F(HttpQuota, WithinOneClientAStalledClaimGoesBeforeALargerNewOneAndASmallOldOne) {
  ASSERT_TRUE(claim(1, 1));
  for (int count = 0; count < 4; ++count) ASSERT_TRUE(claim(1, 20));
  now += 5s;
  EXPECT_TRUE(claim(1, 50));
  EXPECT_THAT(revoked, ElementsAre(1, 2));
}

TEST_F(HttpQuota, AnIdleClaimIsFoundBehindManyBusyOnes) {
  for (int count = 0; count < 100; ++count) ASSERT_TRUE(claim(1, 1));
  for (int index = 0; index < 99; ++index) claims[index].age_from(Tick::max());
  for (int attempt = 0; attempt < 4 && !claim(1, 1); ++attempt) EXPECT_THAT(revoked, IsEmpty());
  EXPECT_THAT(revoked, ElementsAre(99));
}

TEST(HttpQuotaThreads, NeverExceedsItsLimitAndEndsEmpty) {
  Quota quota(1000);
  const std::function<void(std::uint64_t)> ignore = [](std::uint64_t /*id*/) {};
  testing::in_parallel(4, [&](int thread) {
    std::minstd_rand random(thread + 1);
    std::deque<Quota::Claim> claims;
    while (claims.size() < 20) claims.emplace_back(quota, Waker{&ignore, 0});
    for (int step = 0; step < 2000; ++step) {
      const limit::Caller client(static_cast<AccountId>(random() % 5));
      Quota::Claim& claim = claims[random() % claims.size()];
      std::ignore = claim.resize(client, random() % 100, Tick(Duration(step)));
      ASSERT_LE(quota.used(), 1000);
    }
  });
  EXPECT_EQ(quota.used(), 0);
}

}  // namespace
}  // namespace tinyhop::http
