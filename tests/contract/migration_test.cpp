#include <gmock/gmock.h>

#include <map>
#include <ranges>

#include "infra/crypto/sodium.hpp"
#include "infra/db/postgres/script.hpp"
#include "infra/db/schema/migrator.hpp"
#include "support/store.hpp"

namespace tinyhop::db {
namespace {

using ::testing::HasSubstr;
using testing::must;

class MigrationTest : public testing::StoreTest {
 protected:
  // What a later tinyhop would migrate with. `up` must outlive it.
  Migrator later(std::string_view up) {
    auto migrations = ours;
    migrations.push_back({999, "later", up, "SELECT 1"});
    return {database, migrations};
  }

  static std::string admitting_us(std::string_view script) {
    return "-- oldest version: " + std::to_string(known_version()) + '\n' + std::string(script);
  }

  std::int64_t rows_in(const std::string& table) {
    return *must(database.read([&](Connection& sql) {
      return sql.one("SELECT count(*) FROM " + table, {}, first_column<std::int64_t>);
    }));
  }

  std::vector<Migration> ours = embedded_migrations(database.driver().engine());
};

// Databases exist that these were applied to, so a change to one belongs in a new migration.
TEST(Migrations, ThoseThatWereReleasedNeverChange) {
  const std::map<std::pair<Engine, int>, std::string> released{
      {{Engine::sqlite, 1}, "a5d23759dd0ffabc97e266e75b2e121406994f2407f4f08b8362b1fdd292d8d9"},
      {{Engine::postgres, 1}, "b1630d136fcf4ee56e1e7de0052c03bbcdfb1e25cee7f19a81cd9a5b70d5013d"},
  };
  for (const auto& [which, checksum] : released) {
    const Migration migration = embedded_migrations(which.first).at(which.second - 1);
    EXPECT_EQ(crypto::SodiumHasher().sha256(migration.up).hex(), checksum);
  }
}

TEST(Migrations, BothEnginesHaveEachOneAndStateTheSameOldestVersion) {
  const auto on_sqlite = embedded_migrations(Engine::sqlite);
  const auto on_postgres = embedded_migrations(Engine::postgres);
  ASSERT_EQ(on_sqlite.size(), on_postgres.size());
  for (std::size_t index = 1; index < on_sqlite.size(); ++index) {
    for (const Migration& migration : {on_sqlite[index], on_postgres[index]}) {
      EXPECT_EQ(migration.version, static_cast<int>(index) + 1);
      EXPECT_THAT(std::string(migration.up), ::testing::StartsWith("-- oldest version: "));
      EXPECT_EQ(migration.oldest_version(), on_sqlite[index].oldest_version());
      EXPECT_LE(migration.oldest_version(), migration.version);
      EXPECT_NE(migration.down, "");
    }
  }
}

TEST(Migrations, AScriptIsSplitOnlyBetweenStatements) {
  EXPECT_THAT(postgres::statements_of("-- it's; so\nA 'b'';' \";\";DO $$ C; 'D $$; E -- ;"),
              ::testing::ElementsAre("-- it's; so\nA 'b'';' \";\";", "DO $$ C; 'D $$;", " E -- ;"));
}

TEST(Migrations, InstancesThatStartTogetherMigrateOnce) {
  const testing::FakeClock clock;
  const testing::Scratch scratch;
  testing::in_parallel(4,
                       [&](int /*index*/) { EXPECT_NO_THROW(testing::Instance(scratch, clock)); });
}

TEST_F(MigrationTest, EveryMigrationCanBeUndoneAndRedone) {
  Migrator migrator(database);
  for (const Migration& next : std::views::reverse(ours)) must(migrator.down(next));
  EXPECT_EQ(rows_in("tinyhop_migrations"), 0);
  EXPECT_EQ(must(migrator.up()).size(), ours.size());
  EXPECT_TRUE(must(migrator.up()).empty());
}

TEST_F(MigrationTest, OneThatFailsLeavesNoTraceAndNamesTheCause) {
  const std::string broken = admitting_us("INSERT INTO secrets VALUES ('x', ''); NONSENSE;");
  Migrator migrator = later(broken);
  EXPECT_THAT(testing::message_of(migrator.up()), HasSubstr("NONSENSE"));
  EXPECT_EQ(rows_in("secrets"), 0);
  EXPECT_EQ(must(migrator.version()).current, known_version());
}

TEST_F(MigrationTest, AnOlderVersionStartsAndWritesAfterOneThatAdmitsIt) {
  const std::string additive = admitting_us("CREATE TABLE novelties (id BIGINT PRIMARY KEY)");
  must(later(additive).up());

  testing::Instance restarted(scratch, clock);
  must(restarted.database.check());
  must(restarted.database.write([](Transaction& transaction) {
    transaction.sql.run("INSERT INTO secrets VALUES ('x', '')");
  }));
  Migrator migrator(database);
  EXPECT_EQ(must(migrator.version()), (SchemaVersion{999, known_version()}));
  EXPECT_THAT(testing::message_of(migrator.down(ours.back())), HasSubstr("nothing was dropped"));
}

TEST_F(MigrationTest, AVersionThatHasBecomeTooOldWritesOnlyWhatSuitsAnySchema) {
  const auto add_secret = [&](bool suits_any_schema) {
    return database.write([&](Transaction& transaction) {
      transaction.suits_any_schema = suits_any_schema;
      transaction.sql.run("INSERT INTO secrets VALUES ('x', '')");
    });
  };
  database.driver()
      .connect(Driver::Use::maintenance)
      ->run("INSERT INTO tinyhop_migrations (version) VALUES (999)");
  EXPECT_TRUE(database.check().is(Fault::unavailable));
  EXPECT_TRUE(add_secret(false).is(Fault::unavailable));
  EXPECT_EQ(rows_in("secrets"), 0);
  must(add_secret(true));
  EXPECT_EQ(rows_in("secrets"), 1);
}

TEST(Migrations, AnOlderVersionIsRefusedAfterOneThatDoesNotAdmitIt) {
  testing::RecordingLog log;
  ChangeHub changes;
  const testing::FakeClock clock;
  const testing::Scratch scratch;
  Database database(must(open_driver(scratch.url(), IfMissing::create, log)), changes, clock, log);
  auto migrations = embedded_migrations(database.driver().engine());
  Migrator older(database, migrations);
  must(older.up());
  migrations.push_back({999, "later", "DELETE FROM secrets", ""});
  must(Migrator(database, migrations).up());
  EXPECT_THAT(testing::message_of(older.up()), HasSubstr("newer tinyhop"));
  EXPECT_THAT(testing::message_of(older.down(migrations.front())), HasSubstr("newer tinyhop"));
}

}  // namespace
}  // namespace tinyhop::db
