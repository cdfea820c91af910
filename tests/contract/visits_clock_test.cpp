// Statistics on servers whose clocks jump, or disagree.

#include <gtest/gtest.h>

#include "support/visit_node.hpp"

namespace tinyhop::visit {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using testing::must;
using testing::VisitNode;

class VisitClocks : public ::testing::TestWithParam<Duration> {
 protected:
  VisitClocks() { node.add_links(1, 2, AccountId{1}); }

  static void jump(testing::FakeClock& of, Duration by) { of.set(of.now() + by); }

  void pass(Duration time) {
    clock.advance(time);
    peer_clock.advance(time);
  }

  std::int64_t settled_total() {
    peer.drain();
    node.drain();
    return node.total();
  }

  testing::FakeClock clock;
  testing::FakeClock peer_clock;
  testing::Scratch scratch;
  VisitNode node{scratch, clock, 1};
  VisitNode peer{scratch, peer_clock, 2};
  LinkId first{1};
};

INSTANTIATE_TEST_SUITE_P(FastAndSlow, VisitClocks, ::testing::Values(2h, -2h));

TEST_P(VisitClocks, AnErasureByAWrongClockTakesTheEarlierClicksAndNoOthers) {
  for (VisitNode* server : {&node, &peer}) {
    server->click(1);
    must(server->buffer.flush());
    server->click(1);
  }
  pass(100ms);
  jump(clock, GetParam());
  node.click(1);
  node.erase(first);
  node.click(1);
  jump(clock, -GetParam());
  must(peer.buffer.check_erasures());
  for (int click = 0; click < 50; ++click) {
    node.click(1);
    peer.click(1);
  }
  EXPECT_EQ(settled_total(), 101);
}

TEST_P(VisitClocks, ClicksByAWrongClockDoNotOutliveAnErasure) {
  for (const bool is_checked_meanwhile : {false, true}) {
    jump(peer_clock, GetParam());
    if (is_checked_meanwhile) must(peer.buffer.check_erasures());
    pass(10ms);
    peer.click(1);
    peer.click(2);
    jump(peer_clock, -GetParam());
    pass(10ms);
    node.erase(first);
    EXPECT_EQ(settled_total(), is_checked_meanwhile ? 2 : 1);
  }
}

TEST_P(VisitClocks, AServerThatHasNotSeenAnErasureGoesByClocksThatAgree) {
  pass(std::chrono::abs(GetParam()));
  peer.click(1);
  node.erase(first);
  pass(1ms);
  peer.click(1);
  EXPECT_EQ(settled_total(), 1);
}

TEST_P(VisitClocks, AStopFoldsWhatAWrongClockStored) {
  jump(clock, GetParam());
  node.click(1);
  must(node.buffer.flush());
  jump(clock, -GetParam());
  must(node.aggregator.fold_all());
  EXPECT_EQ(node.total(), 1);
}

TEST_P(VisitClocks, TheLastVisitIsRightAgainAfterTheNextClick) {
  jump(clock, GetParam());
  node.click(1);
  node.drain();
  jump(clock, -GetParam());
  node.click(1);
  node.drain();
  EXPECT_EQ(node.number("SELECT last_visited_at FROM link_totals WHERE link_id = 1"),
            clock.now().time_since_epoch().count());
}

TEST_P(VisitClocks, ARepeatedBatchIsKnownThoughAClockWasYearsOff) {
  peer.click(1);
  peer.journal.loses_answers = true;
  ASSERT_FALSE(peer.buffer.flush());
  node.drain();
  jump(clock, 10'000 * GetParam());
  must(node.aggregator.tidy({}));
  peer.journal.loses_answers = false;
  EXPECT_EQ(settled_total(), 1);

  node.click(1);
  node.drain();
  must(node.folds.forget_writers(Instant::max(), 1));
  EXPECT_EQ(node.number("SELECT count(*) FROM visit_writers"), 1);
}

TEST_P(VisitClocks, RetentionFollowsALeapAheadOnlyOnceItHasLastedADay) {
  const auto named_after_tidying = [&] {
    must(node.aggregator.tidy(days(30)));
    return must(node.report(first, {.filter = {"a.example"}})).clicks;
  };
  node.click(1, "https://a.example/");
  node.drain();
  jump(clock, 1000 * GetParam());
  pass(23h);
  EXPECT_EQ(named_after_tidying(), 1);
  pass(1h);
  EXPECT_EQ(named_after_tidying(), GetParam() > 0h ? 0 : 1);
}

}  // namespace
}  // namespace tinyhop::visit
