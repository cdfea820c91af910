// What cannot be read is kept, told of, and counted once when it can be. A record is made
// unreadable by the version in its first byte, and putting that back stands for an upgrade.

#include <gtest/gtest.h>

#include "domain/visit/record/parked_batch.hpp"
#include "support/visit_node.hpp"
#include "support/visit_records.hpp"

namespace tinyhop::visit {
namespace {

using testing::must;
using testing::VisitNode;
using Effect = UnreadableVisits::Effect;
using ClicksAndUnreadable = std::pair<std::int64_t, std::int64_t>;

class UnreadableRecords : public ::testing::Test {
 protected:
  UnreadableRecords() { node.add_links(1, 3, AccountId{1}); }

  // Of the one row that `rows` selects.
  void set_version(const std::string& table, const std::string& column, const std::string& rows,
                   char version) {
    const auto found = must(node.instance.database.read([&](db::Connection& sql) {
      return sql.all("SELECT " + column + " FROM " + table + " WHERE " + rows, {},
                     [](const db::Row& row) { return std::string(row.blob(0)); });
    }));
    ASSERT_EQ(found.size(), 1);
    const std::string bytes = version + found[0].substr(1);
    node.run("UPDATE " + table + " SET " + column + " = $1 WHERE " + rows, {db::Blob{bytes}});
  }

  void spoil_segment(const std::string& rows) { set_version("visit_segments", "summary", rows, 9); }
  void mend_segment(const std::string& rows) { set_version("visit_segments", "summary", rows, 2); }

  void click_each() {
    for (const int link : {1, 2, 3}) node.click(link, "https://a.example/");
  }

  void retry(std::optional<Duration> retention = {}) {
    must(node.aggregator.tidy(retention));
    node.drain();
  }

  ClicksAndUnreadable shown(const auto& subject, const Query& query = {}) {
    const Report report = must(node.report(subject, query));
    return {report.clicks, report.unreadable};
  }

  std::int64_t times(Effect effect) const {
    return node.unreadable.count(static_cast<std::size_t>(effect));
  }

  testing::FakeClock clock;
  testing::Scratch scratch;
  VisitNode node{scratch, clock, 1};
  LinkId first{1};
  Selection everything{};
};

TEST_F(UnreadableRecords, ABatchIsSetAsideWithoutStoppingTheRestAndThenCountedOnce) {
  click_each();
  must(node.buffer.flush());
  set_version("visit_journal", "payload", "sequence = 1", 9);
  node.click(1);
  node.drain();
  retry();
  EXPECT_EQ(shown(first), ClicksAndUnreadable(1, 1));
  EXPECT_EQ(shown(first, {.from = clock.now() + std::chrono::days(1)}), ClicksAndUnreadable(0, 0));
  EXPECT_EQ(times(Effect::batch_set_aside), 1);
  EXPECT_EQ(
      node.instance.log.count("a batch of clicks is unreadable, and is set aside in visit_journal"),
      1);

  clock.advance(Duration(1));
  node.erase(LinkId{3});
  set_version("visit_journal", "payload", "sequence = 1", 2);
  testing::in_parallel(2, [&](int) { must(node.folds.retry_set_aside({})); });
  node.drain();
  retry();
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(3, 0));
  EXPECT_EQ(node.number("SELECT count(*) FROM visit_journal"), 0);
}

TEST_F(UnreadableRecords, ABatchThatANewerServerBeganToFoldIsCountedOnce) {
  click_each();
  must(node.buffer.flush());
  const FoldClaim claim = must(node.folds.claim(1));
  Fold newer(claim.batches, claim.done_through, 1);
  newer.advance();
  ASSERT_TRUE(must(node.folds.store_step(claim.number, newer)));

  set_version("visit_journal", "payload", "sequence = 1", 9);
  node.drain();
  newer.advance();
  EXPECT_FALSE(must(node.folds.store_step(claim.number, newer)));
  set_version("visit_journal", "payload", "sequence = 1", 2);
  retry();
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(3, 0));
  EXPECT_EQ(shown(first), ClicksAndUnreadable(1, 0));
}

TEST_F(UnreadableRecords, ADamagedCopyOfABatchYieldsToASoundOne) {
  const std::string record = testing::released::parked_batch();
  const std::array damaged{parked_batch({77, 3}, record.substr(0, 50))};
  const std::array sound{parked_batch({77, 3}, record)};
  must(node.journal.append(damaged));
  EXPECT_EQ(shown(first), ClicksAndUnreadable(0, 1));
  for (const auto& copy : {sound, damaged, sound}) {
    must(node.journal.append(copy));
    node.drain();
    EXPECT_EQ(shown(first), ClicksAndUnreadable(3, 0));
  }
}

TEST_F(UnreadableRecords, ASegmentOutlastsMergesAndIsToldOfInEveryReport) {
  click_each();
  node.drain();
  node.run("INSERT INTO link_tags (owner_id, tag, created_at, link_id) VALUES (1, 'tag', 0, 1)");
  spoil_segment("scope = 0 AND subject_id = 1");
  EXPECT_EQ(shown(first), ClicksAndUnreadable(0, 1));
  for (int round = 0; round < 3; ++round) {
    click_each();
    node.drain();
  }
  retry();
  EXPECT_EQ(shown(first, {.filter = {"a.example"}}), ClicksAndUnreadable(3, 1));
  EXPECT_EQ(shown(Selection{"1", "tag"}), ClicksAndUnreadable(3, 1));
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(12, 1));  // Its top links are short of one.
  EXPECT_EQ(shown(LinkId{2}), ClicksAndUnreadable(4, 0));
  EXPECT_EQ(times(Effect::segment_set_aside), 1);
  EXPECT_EQ(times(Effect::report_incomplete), 4);

  mend_segment("part < 0");
  EXPECT_EQ(shown(first), ClicksAndUnreadable(4, 0));
  retry();
  EXPECT_EQ(shown(first), ClicksAndUnreadable(4, 0));
  EXPECT_EQ(node.number("SELECT count(*) FROM visit_segments WHERE part < 0"), 0);
}

TEST_F(UnreadableRecords, ASegmentOutlastsRetentionUntilItCanBeStripped) {
  constexpr std::chrono::days retention(30);
  click_each();
  node.drain();
  spoil_segment("scope = 0 AND subject_id = 1");
  clock.advance(2 * retention);
  retry(retention);
  EXPECT_EQ(shown(first), ClicksAndUnreadable(0, 1));
  EXPECT_EQ(shown(LinkId{2}, {.filter = {"other"}}), ClicksAndUnreadable(1, 0));

  mend_segment("part < 0");
  retry(retention);
  EXPECT_EQ(shown(first, {.filter = {"other"}}), ClicksAndUnreadable(1, 0));
}

TEST_F(UnreadableRecords, AnErasureWaitsForARollUpRatherThanTakeOtherClicks) {
  click_each();
  node.drain();
  spoil_segment("scope = 2");
  node.click(2);
  node.drain();
  node.erase(first);
  node.drain();
  retry();
  EXPECT_EQ(shown(first), ClicksAndUnreadable(0, 0));
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(1, 2));
  EXPECT_EQ(shown(Selection{"1"}), ClicksAndUnreadable(4, 1));
  EXPECT_EQ(times(Effect::move_set_aside), 1);

  mend_segment("part < 0");
  retry();
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(3, 0));
  EXPECT_EQ(shown(Selection{"1"}), ClicksAndUnreadable(3, 0));
}

TEST_F(UnreadableRecords, TransfersOfALinkWaitInOrderAndHoldUpNoOther) {
  click_each();
  node.drain();
  node.transfer(first, AccountId{2});
  set_version("visit_moves", "summary", "link_id = 1", 9);
  node.transfer(first, AccountId{3});
  node.transfer(LinkId{2}, AccountId{2});
  node.drain();
  EXPECT_EQ(shown(Selection{"1"}), ClicksAndUnreadable(2, 1));
  EXPECT_EQ(shown(Selection{"2"}), ClicksAndUnreadable(1, 2));
  EXPECT_EQ(shown(everything), ClicksAndUnreadable(3, 0));

  set_version("visit_moves", "summary", "from_owner = 1", 2);
  retry();
  for (const char* owner : {"1", "2", "3"}) {
    EXPECT_EQ(shown(Selection{owner}), ClicksAndUnreadable(1, 0)) << owner;
  }
}

}  // namespace
}  // namespace tinyhop::visit
