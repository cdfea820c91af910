#include "infra/system/fair_queue.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <random>

namespace tinyhop::system {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// A job's hundreds are its caller.
class FairQueueTest : public ::testing::Test {
 protected:
  using Batch = FairQueue<int>::Batch;

  std::vector<int> push(int job, std::size_t places = 1) {
    return queue.push(limit::Caller(AccountId{job / 100}), job, places);
  }

  void push_all(std::initializer_list<int> jobs) {
    for (const int job : jobs) EXPECT_THAT(push(job), IsEmpty());
  }

  Batch take(std::size_t most, std::size_t free_workers) {
    Batch batch;
    queue.take(batch, most, free_workers);
    return batch;
  }

  FairQueue<int> queue{8};
};

TEST_F(FairQueueTest, CallersTakeTurnsAndKeepTheirOwnOrder) {
  push_all({101, 102, 103, 104, 201, 301, 302});
  EXPECT_THAT(take(8, 1).jobs, ElementsAre(101, 201, 301, 102, 302, 103, 104));
}

TEST_F(FairQueueTest, ABatchHoldsFewerJobsIfTheyAreLarge) {
  for (const int job : {101, 102}) EXPECT_THAT(push(job, 3), IsEmpty());
  push_all({103, 104});
  EXPECT_THAT(take(4, 8).jobs, ElementsAre(101, 102));
}

TEST_F(FairQueueTest, ACallerLeavesAtLeastAsManyWorkersAsItTakes) {
  push_all({101, 102, 103, 104});
  Batch first = take(1, 4);
  EXPECT_THAT(take(1, 3).jobs, ElementsAre(102));
  EXPECT_FALSE(queue.has_turn(2));
  push_all({201, 202});
  EXPECT_THAT(take(1, 2).jobs, ElementsAre(201));
  EXPECT_FALSE(queue.has_turn(1));
  queue.finish(first);
  EXPECT_THAT(take(1, 2).jobs, ElementsAre(103));
}

TEST_F(FairQueueTest, RoomIsMadeAtTheCostOfWhoeverHoldsMost) {
  push_all({101, 102, 103, 104, 105, 106, 107, 108});
  EXPECT_THAT(push(109), ElementsAre(109));
  EXPECT_THAT(push(201), ElementsAre(108));
  EXPECT_THAT(push(301, 3), ElementsAre(107, 106, 105));
  EXPECT_THAT(push(302, 2), ElementsAre(302));
  EXPECT_EQ(queue.size(), 6U);
}

TEST_F(FairQueueTest, AJobLargerThanTheQueueFitsOnlyAlone) {
  EXPECT_THAT(push(101, 50), IsEmpty());
  EXPECT_THAT(push(201), ElementsAre(101));
  EXPECT_THAT(push(102, 50), ElementsAre(102));
}

TEST_F(FairQueueTest, UnderRandomUseEachJobRunsOrIsRefusedOnce) {
  constexpr std::size_t workers = 4;
  std::mt19937 random(::testing::UnitTest::GetInstance()->random_seed());
  std::multiset<int> waiting;
  std::deque<Batch> running;
  const auto leave = [&](const std::vector<int>& jobs) {
    for (const int job : jobs) ASSERT_FALSE(waiting.extract(job).empty());
  };
  for (int step = 0; step < 20'000; ++step) {
    const std::size_t free = workers - running.size();
    if (const auto action = random() % 4; action < 2) {
      leave(push(*waiting.insert(static_cast<int>(random() % 600)), 1 + random() % 3));
    } else if (action == 2 && queue.has_turn(free)) {
      leave(running.emplace_back(take(1 + random() % 3, free)).jobs);
      ASSERT_FALSE(running.back().jobs.empty());
    } else if (!running.empty()) {
      queue.finish(running.front());
      running.pop_front();
    }
    ASSERT_EQ(queue.size(), waiting.size());
    ASSERT_LE(queue.size(), 8U);
    ASSERT_TRUE(waiting.empty() || !running.empty() || queue.has_turn(workers));
  }
}

TEST(Caller, IsAnAccountOrAnIpv4AddressOrAnIpv6Network) {
  const IpAddress v4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0, 0, 0, 1}};
  const IpAddress v6{{0, 0, 0, 0, 0, 0, 0, 1}};
  IpAddress neighbour = v6;
  neighbour.bytes.back() = 9;
  EXPECT_EQ(limit::Caller(v6), limit::Caller(neighbour));
  const std::set texts{limit::Caller(v4).text(), limit::Caller(v6).text(),
                       limit::Caller(AccountId{1}).text()};
  EXPECT_EQ(texts.size(), 3U);
}

}  // namespace
}  // namespace tinyhop::system
