#include <gmock/gmock.h>

#include <latch>
#include <set>

#include "infra/db/combiner.hpp"
#include "infra/db/repos/db_counter_repo.hpp"
#include "infra/db/repos/db_secret_repo.hpp"
#include "support/store.hpp"

namespace tinyhop::db {
namespace {

using ::testing::ElementsAre;
using testing::must;

class HeardChanges final : public ChangeListener {
 public:
  void on_changes(std::span<const Change> changes) override {
    for (const Change& c : changes) heard.push_back(static_cast<char>(c.topic) + c.subject);
  }

  std::vector<std::string> heard;
};

class DatabaseTest : public testing::StoreTest {
 protected:
  static void put(Transaction& transaction, const std::string& name) {
    transaction.sql.run("INSERT INTO secrets (name, value) VALUES ($1, '')", {name});
    transaction.changes.push_back({Change::Topic::link, name});
  }

  void commit(const std::string& name) {
    must(database.write([&](Transaction& transaction) { put(transaction, name); }));
  }

  std::int64_t count(const std::string& table) {
    return must(database.read([&](Connection& sql) {
      return sql.one("SELECT count(*) FROM " + table, {}, first_column<std::int64_t>).value();
    }));
  }
};

TEST_F(DatabaseTest, BindsParametersByTheirNumbers) {
  const auto joined = must(database.read([](Connection& sql) {
    return sql.one("SELECT $2 || $1 || $2 || $3", {"a", "b", std::string_view()},
                   first_column<std::string>);
  }));
  EXPECT_EQ(joined, "bab");
}

TEST_F(DatabaseTest, RowsInsertedTogetherKeepEveryValue) {
  const std::string bytes("\0\xff{\"", 4);
  const std::optional<std::int64_t> none;
  const std::vector<Params> rows{{"NULL", 1, none, Blob{bytes}},
                                 {"", 2, INT64_MIN, Blob{""}},
                                 {"NULL", 3, 7, std::nullopt},
                                 {"{é,\"\\}", 4, none, std::nullopt}};
  const auto inserted = must(database.write([&](Transaction& transaction) {
    return transaction.sql.try_inserts(
        R"(INSERT INTO codes (code, domain, link_id, owner_id, state, target, expires_at, options)
           VALUES ($1, $1, $2, $2, $2, $1, $3, $4) ON CONFLICT DO NOTHING)",
        rows, {"link_id", 1});
  }));
  EXPECT_THAT(inserted, ElementsAre(1, 1, 0, 1));

  using Stored = std::tuple<std::string, std::optional<std::int64_t>, std::optional<std::string>>;
  const auto stored = must(database.read([](Connection& sql) {
    return sql.all(
        "SELECT target, expires_at, options FROM codes ORDER BY link_id", {}, [](const Row& row) {
          return Stored(row.text(0), row.maybe<std::int64_t>(1), row.maybe<std::string>(2));
        });
  }));
  EXPECT_THAT(stored, ElementsAre(Stored("NULL", {}, bytes), Stored("", INT64_MIN, ""),
                                  Stored("{é,\"\\}", {}, {})));
}

TEST_F(DatabaseTest, ARefusedRowShowsEvenIfAnotherHasItsLabel) {
  const auto inserted = must(database.write([&](Transaction& transaction) {
    return transaction.sql.try_inserts(
        "INSERT INTO counters (name, claimed) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        std::vector<Params>{{"a", 1}, {"a", 2}, {"b", 2}}, {"claimed", 1});
  }));
  EXPECT_THAT(inserted, ::testing::UnorderedElementsAre(1, 1, 0));
}

TEST_F(DatabaseTest, RowsGoInListsWhereCitusIsLoaded) {
  const auto sql = database.driver().connect(Driver::Use::writing);
  if (sql->engine() == Engine::postgres) sql->run_script("SET citus.version = '13'");
  std::vector<Params> rows;
  std::vector<std::int64_t> expected;
  for (int number = 0; number < 40; ++number) {
    rows.push_back({number, number % 35});
    expected.push_back(number < 35);
  }
  EXPECT_EQ(sql->try_inserts(
                "INSERT INTO link_counts (owner_id, links) VALUES ($2, $1) ON CONFLICT DO NOTHING",
                rows, {"links", 0}),
            expected);
  EXPECT_EQ(count("link_counts WHERE owner_id = links"), 35);
}

TEST_F(DatabaseTest, OneWritesFailureIsItsOwn) {
  commit("taken");
  constexpr int writers = 48;
  std::atomic<int> succeeded = 0;
  testing::in_parallel(writers, [&](int index) {
    const auto outcome = database.write([&](Transaction& transaction) -> Result<void> {
      put(transaction, std::to_string(index));
      if (index % 3 == 1) put(transaction, "taken");
      if (index % 3 == 2) return Error{Fault::conflict, "changed its mind"};
      return {};
    });
    EXPECT_EQ(static_cast<bool>(outcome), index % 3 == 0);
    succeeded += outcome ? 1 : 0;
  });
  EXPECT_EQ(count("secrets"), 1 + succeeded);
}

TEST_F(DatabaseTest, AnExceptionKeepsNothingAndLeavesItUsable) {
  EXPECT_THROW((void)database.write([](Transaction& transaction) {
    put(transaction, "lost");
    throw std::logic_error("a bug");
  }),
               std::logic_error);
  commit("kept");
  EXPECT_EQ(count("secrets"), 1);
}

TEST(Combiner, JobsThatWaitTogetherAreDoneTogether) {
  constexpr int followers = 20;
  std::latch leading(1);
  std::atomic<int> about_to_submit = 0;
  std::vector<std::size_t> groups;
  Combiner<int> combiner(1, 100, [&](std::span<int* const> jobs) {
    if (groups.empty()) {
      leading.count_down();
      ASSERT_TRUE(testing::eventually([&] { return about_to_submit == followers; }));
    }
    groups.push_back(jobs.size());
    for (int* job : jobs) ++*job;
  });
  testing::in_parallel(followers + 1, [&](int index) {
    if (index > 0) leading.wait();
    int job = 0;
    about_to_submit += index > 0 ? 1 : 0;
    combiner.submit(job);
    EXPECT_EQ(job, 1);
  });
  EXPECT_LT(groups.size(), followers / 2);
}

TEST_F(DatabaseTest, EachProcessHearsOfAChangeOnce) {
  testing::Instance other(scratch, clock);
  HeardChanges here;
  HeardChanges there;
  instance.changes.subscribe(here);
  other.changes.subscribe(there);

  commit("a");
  commit("b");
  EXPECT_THAT(here.heard, ElementsAre("la", "lb"));
  for (int round = 0; round < 2; ++round) {
    must(database.feed().poll());
    must(other.database.feed().poll());
  }
  EXPECT_THAT(here.heard, ElementsAre("la", "lb"));
  EXPECT_THAT(there.heard, ElementsAre("la", "lb"));
}

TEST_F(DatabaseTest, AProcessThatMissedPrunedChangesIsToldEverything) {
  testing::Instance other(scratch, clock);
  HeardChanges there;
  other.changes.subscribe(there);
  commit("a");
  commit("b");
  clock.advance(std::chrono::hours(1));
  must(database.feed().prune());
  must(other.database.feed().poll());
  EXPECT_THAT(there.heard, ::testing::Contains("*"));
}

TEST_F(DatabaseTest, SequencesNeverRepeatAcrossInstances) {
  testing::Instance other(scratch, clock);
  DbCounterRepo counters_here(database);
  DbCounterRepo counters_there(other.database);
  Sequence here(counters_here, "test");
  Sequence there(counters_there, "test");
  std::mutex mutex;
  std::set<std::int64_t> seen;
  testing::in_parallel(8, [&](int index) {
    for (int draw = 0; draw < 200; ++draw) {
      const std::int64_t number = must((index % 2 == 0 ? here : there).next());
      const std::scoped_lock lock(mutex);
      seen.insert(number);
    }
  });
  EXPECT_EQ(seen.size(), 1600);
}

TEST_F(DatabaseTest, ASecretIsDrawnOnceAndShared) {
  testing::Instance other(scratch, clock);
  testing::SeededRandom random;
  const std::string first = must(DbSecretRepo(database, random).secret("one"));
  EXPECT_EQ(must(DbSecretRepo(other.database, random).secret("one")), first);
  EXPECT_NE(must(DbSecretRepo(database, random).secret("two")), first);
}

}  // namespace
}  // namespace tinyhop::db
