#include "infra/system/work_queue.hpp"

#include <gmock/gmock.h>

#include <latch>

#include "support/fakes.hpp"

namespace tinyhop::system {
namespace {

TEST(WorkQueue, RefusesWhenFullAndTakesWhatWaitsInOneBatch) {
  std::latch started(1);
  std::latch go_on(1);
  std::vector<std::size_t> batches;
  std::atomic<std::size_t> done = 0;
  WorkQueue<std::unique_ptr<int>> queue({"test", 1, 3, 8}, [&](auto jobs) {
    if (batches.empty()) started.count_down();
    go_on.wait();
    batches.push_back(jobs.size());
    done += jobs.size();
  });
  for (int pushed = 0; pushed < 5; ++pushed) {
    auto job = std::make_unique<int>();
    EXPECT_EQ(queue.try_push(job), pushed < 4);
    EXPECT_EQ(job == nullptr, pushed < 4);
    started.wait();
  }
  go_on.count_down();
  ASSERT_TRUE(testing::eventually([&] { return done == 4; }));
  EXPECT_THAT(batches, ::testing::ElementsAre(1, 3));
}

TEST(WorkQueue, AThreadThatIsStuckHoldsUpNoLaterJob) {
  std::latch go_on(1);
  std::atomic<int> started = 0;
  WorkQueue<int> queue({.name = "test", .threads = 4, .capacity = 8, .batch = 8, .busy_threads = 1},
                       [&](auto /*jobs*/) {
                         ++started;
                         go_on.wait();
                       });
  for (int job = 1; job <= 3; ++job) {
    EXPECT_TRUE(queue.try_push(job));
    EXPECT_TRUE(testing::eventually([&] { return started == job; }));
  }
  go_on.count_down();
}

}  // namespace
}  // namespace tinyhop::system
