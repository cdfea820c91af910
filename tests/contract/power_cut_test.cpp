#include <gmock/gmock.h>

#include <deque>

#include "infra/crypto/sodium.hpp"
#include "infra/db/repos/link/db_link_repo.hpp"
#include "infra/text/library_unicode.hpp"
#include "support/store.hpp"
#include "support/volatile_disk.hpp"

namespace tinyhop::db {
namespace {

using testing::must;

class PowerCutTest : public ::testing::Test {
 protected:
  // The disk at one moment, and how many links had been acknowledged by then.
  struct Cut {
    testing::Scratch files{Engine::sqlite};
    int acknowledged = 0;
  };

  struct Store {
    Store(const testing::Scratch& scratch, const Clock& clock) : instance(scratch, clock) {}

    testing::Instance instance;
    crypto::SodiumHasher hasher;
    text::LibraryUnicode unicode;
    LinkTables tables{hasher, unicode};
    DbLinkRepo links{instance.database, tables};
  };

  static link::Link numbered(int number) {
    const std::string name = std::to_string(number);
    return {.id = static_cast<LinkId>(number),
            .key = link::LinkKey(name),
            .target = url::Target::trusted("https://example.com/" + std::string(900, 'x') + name)};
  }

  // Cuts fall amid commits, checkpoints, and writes over the old log that follow a checkpoint.
  void make_links_amid_cuts(const char* tuning = "") {
    testing::VolatileDisk disk;
    const testing::Scratch scratch(Engine::sqlite);
    Store store(scratch, clock);
    Database& database = store.instance.database;
    const auto maintainer = database.driver().connect(Driver::Use::writing);
    maintainer->run_script("PRAGMA wal_checkpoint");
    // Through the pool, so as to reach the connection that writes links. It cannot be done inside
    // a transaction.
    must(database.write([&](Transaction& transaction) {
      transaction.sql.run_script(std::string("COMMIT;") + tuning + "; BEGIN");
    }));

    int acknowledged = 0;
    disk.on_operation = [&] {
      if (random() % 3 != 0) return;
      Cut& cut = cuts.emplace_back();
      cut.acknowledged = acknowledged;
      const std::filesystem::path file = cut.files.url().substr(std::size("sqlite"));
      disk.cut_power(file.parent_path(), std::array{0.0, 0.5, 0.99}.at(cuts.size() % 3), random);
    };
    for (; acknowledged < 40; ++acknowledged) {
      must(store.links.insert(std::array{link::NewLink{numbered(acknowledged + 1)}}));
      if (acknowledged % 8 == 7) maintainer->run_script("PRAGMA wal_checkpoint");
    }
    disk.on_operation = [] {};
  }

  int links_lost_in(const Cut& cut) {
    Store store(cut.files, clock);
    EXPECT_EQ(must(store.instance.database.read([](Connection& sql) {
                return sql.one("PRAGMA integrity_check", {}, first_column<std::string>);
              })),
              "ok");
    int lost = 0;
    for (int number = 1; number <= cut.acknowledged; ++number) {
      const link::Link made = numbered(number);
      const auto found = must(store.links.find(made.key));
      if (!found || found->target != made.target) ++lost;
    }
    return lost;
  }

  testing::FakeClock clock;
  std::mt19937 random{testing::test_seed()};
  std::deque<Cut> cuts;
};

TEST_F(PowerCutTest, LosesNoAcknowledgedLink) {
  make_links_amid_cuts();
  ASSERT_GT(cuts.size(), 40U);
  for (const Cut& cut : cuts) EXPECT_EQ(links_lost_in(cut), 0);
}

TEST_F(PowerCutTest, WouldLoseLinksIfCommitsWereNotSynced) {
  make_links_amid_cuts("PRAGMA synchronous = NORMAL");
  EXPECT_TRUE(std::ranges::any_of(cuts, [&](const Cut& cut) { return links_lost_in(cut) > 0; }));
}

}  // namespace
}  // namespace tinyhop::db
