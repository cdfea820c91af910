#include <gmock/gmock.h>

#include <set>

#include "domain/keygen/pool_generator.hpp"
#include "infra/db/repos/db_counter_repo.hpp"
#include "infra/db/repos/link/db_pool_repo.hpp"
#include "support/store.hpp"

namespace tinyhop::keygen {
namespace {

using testing::must;

// What one process has of the pool.
struct PoolUser {
  PoolUser(db::Database& database, const Numbering& numbering)
      : counters(database), pool(database), filler(pool, counters, "pool", numbering) {}

  std::string draw(int attempt = 0) {
    return must(generator.next(url::Target::trusted("https://example.org/"), attempt)).text();
  }

  db::DbCounterRepo counters;
  db::DbPoolRepo pool;
  PoolFiller filler;
  PoolGenerator generator{pool, filler};
};

class CodePool : public testing::StoreTest {
 protected:
  void import_codes(std::int64_t first, std::int64_t last) {
    must(database.write([&](db::Transaction& transaction) {
      for (std::int64_t number = first; number <= last; ++number) {
        transaction.sql.run(R"(INSERT INTO codes (code, domain, link_id, owner_id, state, target)
                               VALUES ($1, '', $2, 0, 0, 'https://example.org/'))",
                            {numbering.code(number), number});
      }
    }));
  }

  Ascending numbering{4};
  PoolUser here{database, numbering};
};

TEST_F(CodePool, AnEmptyPoolIsRefilledByWhoeverFindsItSo) {
  EXPECT_EQ(here.draw(), "0001");
  EXPECT_EQ(here.draw(), "0002");
  EXPECT_EQ(here.draw(), "0003");
}

TEST_F(CodePool, InstancesThatClaimAndRefillAtOnceNeverShareACode) {
  testing::Instance other(scratch, clock);
  PoolUser there(other.database, numbering);
  std::array<std::vector<std::string>, 4> drawn;
  testing::in_parallel(4, [&](int thread) {
    PoolUser& user = thread % 2 == 0 ? here : there;
    for (int count = 0; count < 1500; ++count) drawn.at(thread).push_back(user.draw());
  });
  std::set<std::string> all;
  for (const auto& codes : drawn) all.insert(codes.begin(), codes.end());
  EXPECT_EQ(all.size(), 6000U);
}

TEST_F(CodePool, FillingLeavesOutTakenCodes) {
  import_codes(2, 999);
  EXPECT_EQ(must(here.filler.add_some()), 2);
  EXPECT_THAT(
      must(here.pool.claim(10)),
      ::testing::ElementsAre(PooledCode{1, "0001"}, PooledCode{1000, numbering.code(1000)}));
}

TEST_F(CodePool, FillingGetsPastALongRunOfTakenCodes) {
  import_codes(1, 5000);
  EXPECT_GT(here.draw(), numbering.code(5000));
}

TEST_F(CodePool, CodesImportedAfterTheyWerePooledOrClaimedArePassedOver) {
  for (int count = 0; count < 100; ++count) here.draw();
  import_codes(101, 900);
  EXPECT_EQ(here.draw(2), numbering.code(901));
}

TEST_F(CodePool, ToppingUpActsOnlyBelowTheLowWaterMark) {
  EXPECT_EQ(must(here.filler.top_up(1500)), 3000);
  must(here.pool.claim(1500));
  EXPECT_EQ(must(here.filler.top_up(1500)), 0);
  must(here.pool.claim(1));
  EXPECT_EQ(must(here.filler.top_up(1500)), 2000);
  EXPECT_EQ(must(here.pool.size(10'000)), 3499);
}

TEST_F(CodePool, ARecycledCodeIsIssuedFirstAndOnceUnlessTaken) {
  must(here.filler.add_some());
  import_codes(5000, 5000);
  const std::array codes{url::Code::trusted("zzzz"), url::Code::trusted(numbering.code(5000))};
  must(here.filler.recycle(codes));
  must(here.filler.recycle(codes));
  EXPECT_EQ(here.draw(), "zzzz");
  EXPECT_EQ(here.draw(), "0001");
}

}  // namespace
}  // namespace tinyhop::keygen
