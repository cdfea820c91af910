#include <gtest/gtest.h>

#include <numeric>

#include "domain/visit/record/visit_buffer.hpp"
#include "domain/visit/report/report_builder.hpp"
#include "domain/visit/store/fold.hpp"
#include "domain/visit/store/long_tail.hpp"
#include "domain/visit/store/segment_sum.hpp"
#include "support/fakes.hpp"
#include "support/rapidcheck.hpp"
#include "support/visit_records.hpp"
#include "support/visitors.hpp"

namespace tinyhop::visit {
namespace {

struct MemoryJournal final : JournalRepo {
  Result<void> append(std::span<const Batch> appended) override {
    if (is_down) return Error{Fault::unavailable, "down"};
    ++writes;
    batches.insert(batches.end(), appended.begin(), appended.end());
    return {};
  }

  Result<std::int64_t> latest_erasure() override { return 0; }

  [[nodiscard]] std::int64_t clicks() const {
    std::int64_t sum = 0;
    for (const Batch& batch : batches) sum += batch.clicks;
    return sum;
  }

  bool is_down = false;
  int writes = 0;
  std::vector<Batch> batches;
};

class Buffering : public ::testing::Test {
 protected:
  void click(VisitBuffer& buffer, std::size_t times) {
    const Hit hit{.link = LinkId{7}, .at = clock.now(), .is_probe = true};
    while (times-- > 0) buffer.record(hit);
  }

  testing::FakeClock clock;
  testing::RecordingLog log;
  MemoryJournal journal;
};

TEST_F(Buffering, WritesNothingUntilTheFlushAndThenOnceForAllThreads) {
  VisitBuffer buffer(journal, clock, log, {});
  testing::in_parallel(4, [&](int) { click(buffer, 200); });
  EXPECT_EQ(journal.writes, 0);
  ASSERT_TRUE(buffer.flush());
  ASSERT_TRUE(buffer.flush());
  EXPECT_EQ(journal.writes, 1);
  EXPECT_EQ(journal.clicks(), 800);
}

TEST_F(Buffering, LosesNothingToAFlushInProgress) {
  VisitBuffer buffer(journal, clock, log, {});
  testing::in_parallel(4, [&](int) {
    for (int round = 0; round < 50; ++round) {
      click(buffer, 100);
      EXPECT_TRUE(buffer.flush());
    }
  });
  EXPECT_EQ(journal.clicks(), 20'000);
}

TEST_F(Buffering, AsksForAFlushOnceWhenFull) {
  int asked = 0;
  VisitBuffer buffer(journal, clock, log, {.max_buffered = 10, .on_full = [&] { ++asked; }});
  click(buffer, 9);
  EXPECT_EQ(asked, 0);
  click(buffer, 5);
  EXPECT_EQ(asked, 1);
  ASSERT_TRUE(buffer.flush());
  click(buffer, 10);
  EXPECT_EQ(asked, 2);
}

TEST_F(Buffering, CanWriteEachClickThrough) {
  VisitBuffer buffer(journal, clock, log, {.write_through = true});
  click(buffer, 3);
  EXPECT_TRUE(buffer.blocks());
  EXPECT_EQ(journal.writes, 3);
}

TEST_F(Buffering, PacksAFullLaneWhenNoFlushComes) {
  VisitBuffer buffer(journal, clock, log, {});
  click(buffer, BatchBuilder::capacity + 5);
  ASSERT_TRUE(buffer.flush());
  ASSERT_EQ(journal.batches.size(), 2);
  EXPECT_EQ(journal.batches[1].clicks, 5);
}

TEST_F(Buffering, OutlastsAnOutageAndCountsWhatDoesNotFit) {
  VisitBuffer buffer(journal, clock, log, {.max_backlog_bytes = 1000});
  journal.is_down = true;
  for (int round = 0; round < 10; ++round) {
    click(buffer, 100);
    EXPECT_TRUE(buffer.flush().is(Fault::unavailable));
  }
  journal.is_down = false;
  ASSERT_TRUE(buffer.flush());
  EXPECT_EQ(journal.clicks(), 400);
  EXPECT_EQ(buffer.dropped(), 600);
  EXPECT_EQ(log.count("clicks were dropped, as too many are waiting for the database"), 6);
  EXPECT_TRUE(std::ranges::is_sorted(journal.batches, {}, [](auto& b) { return b.id.sequence; }));
}

std::string profile_text(int referrer, int language = 0) {
  return "r" + std::to_string(referrer) + "\tl" + std::to_string(language) +
         std::string(dimensions.size() - 1, Batch::value_end);
}

std::string table_order() {
  std::string order;
  for (const Dimension& row : dimensions) order.push_back(static_cast<char>(row.number));
  return order;
}

// The clicks of one label in a segment.
std::int64_t clicks_of(const Segment& segment, std::size_t dimension, std::string_view value) {
  Summary summary;
  EXPECT_TRUE(summary.read(segment.summary));
  for (const auto& label : summary.labels) {
    if (label.dimension() == dimension && label.value() == value) return label.clicks;
  }
  return 0;
}

TEST(Segments, KeepTheirTotalsWhenThereAreTooManyCombinations) {
  Catalog catalog;
  Tally tally;
  for (int pair = 0; pair < 40 * 40; ++pair) {
    const auto profile =
        catalog.number_of_profile(profile_text(pair / 40, pair % 40), table_order());
    for (std::uint32_t quarter = 0; quarter < 96; ++quarter) tally.add({profile, quarter, 1});
  }
  const Segment segment = pack(catalog, tally);
  EXPECT_LE(segment.cells, max_cells);
  EXPECT_GT(clicks_of(segment, 0, "other"), 0);
  EXPECT_EQ(clicks_of(segment, 1, "l39"), 40 * 96);
}

TEST(Segments, GiveUpFromTheirTailWhatTheyNoLongerName) {
  Catalog catalog;
  Tally all;
  Tally rare;
  all.add({catalog.number_of_profile(profile_text(0), table_order()), 5, 100});
  for (int referrer = 1; referrer <= 1000; ++referrer) {
    const Cell cell{catalog.number_of_profile(profile_text(referrer), table_order()), 5, 1};
    all.add(cell);
    if (referrer > 990) rare.add(cell);
  }
  const Segment before = pack(catalog, all);
  SegmentSum sum;
  ASSERT_TRUE(sum.add(before) && sum.subtract_link(LinkId{1}, pack(catalog, rare)));
  const Segment after = sum.packed();
  EXPECT_EQ(clicks_of(after, 0, "r0"), 100);
  EXPECT_EQ(clicks_of(after, 0, "other"), clicks_of(before, 0, "other") - 10);
}

TEST(Segments, StayFewAndAreSeldomRewrittenThroughADayOfFolds) {
  std::vector<std::int64_t> day;
  std::int64_t written = 0;
  for (int fold = 0; fold < 86'400; ++fold) {
    const std::size_t kept = segments_to_keep(day, 1);
    const std::int64_t merged = std::accumulate(day.begin() + kept, day.end(), std::int64_t{1});
    day.resize(kept);
    day.push_back(merged);
    written += merged;
    ASSERT_LE(day.size(), 24);
  }
  EXPECT_LE(written, 15 * 86'400);
}

Batch sample_batch() {
  BatchBuilder builder;
  for (int click = 0; click < 40; ++click) {
    builder.add(LinkId{1 + click % 3 * 5000}, Instant(std::chrono::hours(500'000 - click % 7)),
                click % 5 == 0 ? "" : profile_text(click % 4));
  }
  return builder.seal();
}

using testing::folded;

std::string damaged(std::string bytes) {
  for (int left = *rc::gen::inRange(1, 4); left > 0; --left) {
    bytes[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()))] =
        *rc::gen::resize(100, rc::gen::arbitrary<char>());
  }
  return bytes.substr(0, bytes.size() - *rc::gen::inRange(0, 3));
}

RC_GTEST_PROP(DamagedBytes, OfABatchAreRefusedOrFoldedWithinBounds, ()) {
  Batch batch = sample_batch();
  batch.payload = damaged(batch.payload);
  std::int64_t cells = 0;
  for (const NewSegment& added : folded(batch)) {
    RC_ASSERT(is_readable(added.segment.view()));
    cells += added.segment.cells;
  }
  RC_ASSERT(cells <= (BatchReader::open(batch.payload) ? 3 * std::ssize(batch.payload) : 0));
}

RC_GTEST_PROP(DamagedBytes, OfASegmentAreRefusedWholeOrMergedIntoASoundOne, ()) {
  NewSegment stored = folded(sample_batch()).back();
  std::string& part = *rc::gen::arbitrary<bool>() ? stored.segment.summary : stored.segment.detail;
  part = damaged(part);
  const Query query{.filter = {"r1"}};
  ReportBuilder(query).add(stored.day, stored.segment.view());

  SegmentSum sum;
  const bool is_read = sum.add(stored.segment);
  const Segment rewritten = sum.packed();
  RC_ASSERT(is_readable(rewritten.view()));
  RC_ASSERT(is_read || rewritten.cells == 0);
}

}  // namespace
}  // namespace tinyhop::visit
