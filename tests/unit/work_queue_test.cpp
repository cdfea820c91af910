#include "infra/system/work_queue.hpp"

#include <gmock/gmock.h>

#include <latch>

#include "support/fakes.hpp"

namespace tinyhop::system {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class WorkQueueTest : public ::testing::Test {
 protected:
  limit::Caller greedy{AccountId{1}};
  limit::Caller modest{AccountId{2}};
  testing::RecordingLog log;
  std::latch go_on{1};
  std::atomic<int> started = 0;
};

TEST_F(WorkQueueTest, RefusesWhenFullAndTakesWhatWaitsInOneBatch) {
  std::vector<std::size_t> batches;
  std::atomic<std::size_t> done = 0;
  WorkQueue<int> queue({"test", 1, 3, 8}, log, [&](auto jobs) {
    ++started;
    go_on.wait();
    batches.push_back(jobs.size());
    done += jobs.size();
  });
  for (int job = 0; job < 6; ++job) {
    EXPECT_EQ(queue.push(greedy, job), job < 4 ? std::vector<int>() : std::vector{job});
    EXPECT_TRUE(testing::eventually([&] { return started == 1; }));
  }
  EXPECT_EQ(queue.usage().refused, 2U);
  EXPECT_EQ(log.count("a queue is full, and refuses its largest caller"), 1U);
  go_on.count_down();
  ASSERT_TRUE(testing::eventually([&] { return done == 4; }));
  EXPECT_THAT(batches, ElementsAre(1, 3));
}

TEST_F(WorkQueueTest, AThreadThatIsStuckHoldsUpNoLaterJob) {
  const QueueShape shape{.name = "test", .threads = 8, .places = 8, .batch = 8, .busy_threads = 1};
  WorkQueue<int> queue(shape, log, [&](auto /*jobs*/) {
    ++started;
    go_on.wait();
  });
  for (int job = 1; job <= 3; ++job) {
    EXPECT_THAT(queue.push(greedy, job), IsEmpty());
    EXPECT_TRUE(testing::eventually([&] { return started == job; }));
  }
  go_on.count_down();
}

TEST_F(WorkQueueTest, ANewcomerIsServedWhileAnothersJobsNeverEnd) {
  constexpr int endless = 0;
  std::atomic<int> served = 0;
  WorkQueue<int> queue({"test", 4, 100}, log, [&](auto jobs) {
    ++(jobs.front() == endless ? started : served);
    if (jobs.front() == endless) go_on.wait();
  });
  for (int job = 0; job < 200; ++job) std::ignore = queue.push(greedy, endless);
  EXPECT_TRUE(testing::eventually([&] { return started == 2; }));
  for (int job = 1; job <= 20; ++job) {
    std::ignore = queue.push(modest, job);
    EXPECT_TRUE(testing::eventually([&] { return served == job; }));
  }
  EXPECT_EQ(started, 2);
  go_on.count_down();
  EXPECT_TRUE(testing::eventually([&] { return queue.usage().waiting == 0; }));
}

TEST_F(WorkQueueTest, AJobThatThrowsIsLoggedAndCostsNoThread) {
  WorkQueue<int> queue({"test", 1, 8}, log, [](auto /*jobs*/) { throw std::bad_alloc(); });
  for (int job = 0; job < 3; ++job) EXPECT_THAT(queue.push(greedy, job), IsEmpty());
  EXPECT_TRUE(testing::eventually([&] { return log.count("a job failed") == 3; }));
}

}  // namespace
}  // namespace tinyhop::system
