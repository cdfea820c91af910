#include <gmock/gmock.h>

#include "infra/db/repos/webhook/db_webhook_repo.hpp"
#include "infra/db/repos/webhook/webhook_outbox.hpp"
#include "support/store.hpp"

namespace tinyhop::webhook {
namespace {

using testing::must;

class RecordingClient final : public WebhookClient {
 public:
  Result<void> deliver(const Webhook& /*webhook*/, const Message& message, Duration /*timeout*/,
                       const std::stop_token& /*stop*/) override {
    tried.push_back(message.body);
    if (message.body == "refused") return Error{Fault::unavailable, "no"};
    return {};
  }

  std::vector<std::string> tried;
};

class WebhookStoreTest : public testing::StoreTest {
 protected:
  WebhookStoreTest() {
    instance.changes.subscribe(outbox);
    id = must(repo.insert({.url = "http://127.0.0.1/", .events = ~EventSet()}, {})).id;
  }

  void add(const std::vector<std::string>& texts, AccountId owner = AccountId::nobody) {
    std::vector<db::EventBody> bodies;
    bodies.reserve(texts.size());
    for (const std::string& text : texts) bodies.push_back({text, owner});
    must(database.write(
        [&](db::Transaction& transaction) { outbox.add(transaction.sql, Event::clicks, bodies); }));
  }

  // What a sender tries after this long.
  std::vector<std::string> tried_after(Duration wait) {
    clock.advance(wait);
    must(Sender(queue, client, clock, instance.log).send_due());
    return std::exchange(client.tried, {});
  }

  std::optional<Turn> begin_turn() {
    return must(queue.begin_turn(clock.now(), clock.now() + std::chrono::seconds(30), 10));
  }

  Webhook stored() { return must(repo.list()).at(0); }

  db::DbWebhookRepo repo{database};
  db::DbQueueRepo queue{database};
  db::WebhookOutbox outbox{database, clock};
  RecordingClient client;
  std::int64_t id = 0;
};

TEST_F(WebhookStoreTest, RetriesDoubleTheirWaitUpToAnHour) {
  add({"refused"});
  ASSERT_EQ(tried_after({}).size(), 1U);
  for (int failures = 0; failures < 14; ++failures) {
    const Duration wait = std::chrono::seconds(std::min(1 << failures, 3600));
    EXPECT_EQ(tried_after(wait - Duration(1)).size(), 0U) << failures;
    EXPECT_EQ(tried_after(Duration(1)).size(), 1U) << failures;
  }
  EXPECT_EQ(stored().failures, 15);
}

TEST_F(WebhookStoreTest, AMessageThatIsAlwaysRefusedHoldsUpNoOther) {
  add({"a", "refused", "b"});
  EXPECT_THAT(tried_after({}), ::testing::ElementsAre("a", "refused"));
  EXPECT_THAT(tried_after(std::chrono::seconds(1)), ::testing::ElementsAre("b", "refused"));
  EXPECT_EQ(stored().queued, 1);
}

TEST_F(WebhookStoreTest, ATurnIsExclusiveUntilItLapses) {
  add({"a"});
  const Turn stalled = begin_turn().value();
  EXPECT_FALSE(begin_turn());
  clock.advance(std::chrono::seconds(30));
  EXPECT_EQ(begin_turn().value().messages.size(), 1U);
  must(queue.end_turn(stalled, {}, clock.now()));
  EXPECT_FALSE(begin_turn());
}

TEST_F(WebhookStoreTest, TrimmingDropsTheOldestByAgeAndBySize) {
  add({"old"});
  clock.advance(std::chrono::seconds(1));
  add({"aaaa", "bbbb", "cccc"});
  EXPECT_EQ(must(queue.trim(clock.now(), 1000)), 1);
  EXPECT_EQ(must(queue.trim(clock.now(), 8)), 1);
  EXPECT_EQ(stored().dropped, 2);
  EXPECT_THAT(tried_after({}), ::testing::ElementsAre("bbbb", "cccc"));
}

TEST_F(WebhookStoreTest, AFullQueueLosesTheEventsOfWhoeverHasMostOfIt) {
  add({"ana1"}, AccountId{1});
  add({"ben1", "ben2", "ben3", "ben4"}, AccountId{2});
  EXPECT_EQ(must(queue.trim(clock.now(), 12)), 2);
  EXPECT_THAT(tried_after({}), ::testing::ElementsAre("ana1", "ben3", "ben4"));
}

TEST_F(WebhookStoreTest, TheOutboxKnowsWhatIsWanted) {
  EXPECT_TRUE(outbox.wants(Event::clicks));
  must(repo.update(id, {.events = EventSet(1)}, {}));
  EXPECT_FALSE(outbox.wants(Event::clicks));
  EXPECT_TRUE(outbox.wants(Event::link_created));
  must(repo.remove(id, {}));
  EXPECT_TRUE(outbox.is_idle());
}

}  // namespace
}  // namespace tinyhop::webhook
