#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "support/scripted_server.hpp"
#include "support/wire_client.hpp"

namespace tinyhop::http {
namespace {

using testing::eventually;
using testing::ScriptedServer;
using testing::WireClient;

class HttpConnection : public ::testing::Test {
 protected:
  static constexpr Duration brief{50};

  static std::string get(const std::string& target) { return ScriptedServer::get(target); }

  static std::string upload(std::size_t size, const std::string& target = "/") {
    return ScriptedServer::upload(size, target);
  }

  // Far more output than the kernel's buffers hold.
  static constexpr int flood_size = 200;
  static std::string flood() {
    std::string requests;
    for (int index = 0; index < flood_size; ++index) {
      requests += get("/large?" + std::to_string(index));
    }
    return requests;
  }

  // Returns once a one-thread server has had a turn at everything that was sent before.
  static void catch_up(const ScriptedServer& server) {
    WireClient probe(server.port);
    for (int turn = 0; turn < 3; ++turn) probe.ask(get("/"));
  }
};

// While it lives, the process can open no more files or sockets.
class DescriptorFamine {
 public:
  DescriptorFamine() {
    ::getrlimit(RLIMIT_NOFILE, &usual_);
    const rlimit none{0, usual_.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &none);
  }
  ~DescriptorFamine() { ::setrlimit(RLIMIT_NOFILE, &usual_); }

 private:
  rlimit usual_{};
};

TEST_F(HttpConnection, RedirectAllocatesNothing) {
  ScriptedServer server;
  WireClient client(server.port);
  const auto allocations_during = [&](const std::string& target) {
    const std::size_t before = server.loop_allocations;
    for (int round = 0; round < 100; ++round) {
      client.send(get(target) + get(target));
      client.read();
      client.read();
    }
    return server.loop_allocations - before;
  };
  EXPECT_GE(allocations_during("/echo-allocates"), 100);
  allocations_during("/redirect");
  EXPECT_EQ(allocations_during("/redirect"), 0);
}

TEST_F(HttpConnection, DeferringCopiesTheWholeRequestInOneAllocation) {
  ScriptedServer server;
  WireClient client(server.port);
  const std::string body(100'000, 'b');
  client.send(upload(body.size(), "/defer?query") + body);
  const Deferred deferred = server.next_deferred();
  catch_up(server);

  EXPECT_EQ(server.defer_allocations, 1);
  EXPECT_EQ(ScriptedServer::echo(deferred.request()).body, "POST /defer query " + body);
  EXPECT_EQ(deferred.request().header("content-length"), "100000");
  EXPECT_TRUE(deferred.request().peer.is_v4());
}

TEST_F(HttpConnection, StreamThatFailsIsNotTakenForWhole) {
  struct Failing final : Stream {
    void pull(Deferred /*dropped*/) override {}
  };
  ScriptedServer server;
  WireClient client(server.port);
  client.send(get("/defer"));
  server.next_deferred().send({.body = "start", .rest = std::make_shared<Failing>()});
  EXPECT_TRUE(eventually([&] { return client.was_reset(); }));
}

TEST_F(HttpConnection, BatchOfAnswersReachesEachClientOnEveryLoop) {
  constexpr int clients = 8;
  constexpr int rounds = 20;
  ScriptedServer server({.threads = 3});
  const std::jthread worker([&] {
    for (int round = 0; round < rounds; ++round) {
      std::vector<Deferred::Answer> answers;
      while (answers.size() < clients) {
        Deferred deferred = server.next_deferred();
        Response response{200, {}, std::string(deferred.request().query)};
        answers.push_back({std::move(deferred), share(std::move(response))});
      }
      Deferred::send_all(answers);
    }
  });
  testing::in_parallel(clients, [&](int index) {
    WireClient client(server.port);
    for (int round = 0; round < rounds; ++round) {
      const std::string token = std::to_string(index * rounds + round);
      EXPECT_EQ(client.ask(get("/defer?" + token)).body, token);
    }
  });
}

TEST_F(HttpConnection, HalfClosedClientGetsAllItsAnswers) {
  ScriptedServer server;
  WireClient client(server.port);
  client.send(get("/defer") + get("/after"));
  client.finish_sending();
  Deferred deferred = server.next_deferred();
  catch_up(server);
  EXPECT_FALSE(deferred.request().is_abandoned());
  std::move(deferred).send({201});
  EXPECT_EQ(client.read().status, 201);
  EXPECT_EQ(client.read().body, "GET /after  ");
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpConnection, DeferredWorkLearnsThatItsClientHasGone) {
  ScriptedServer server;
  for (const bool half_closes_first : {false, true}) {
    std::optional<WireClient> client(server.port);
    client->send(get("/defer"));
    const Deferred deferred = server.next_deferred();
    if (half_closes_first) client->finish_sending();
    catch_up(server);
    EXPECT_FALSE(deferred.request().is_abandoned());
    client.reset();
    EXPECT_TRUE(eventually([&] { return deferred.request().is_abandoned(); }));
  }
}

TEST_F(HttpConnection, ClientThatDoesNotReadIsHeldBackAndLosesNothing) {
  ScriptedServer server;
  WireClient client(server.port);
  client.send(flood());
  catch_up(server);
  EXPECT_LT(server.handled, flood_size / 2);

  client.send(get("/last"));
  for (int index = 0; index < flood_size; ++index) {
    const auto reply = client.read();
    ASSERT_EQ(reply.header("Query"), std::to_string(index));
    ASSERT_EQ(reply.body.size(), ScriptedServer::large_size);
  }
  EXPECT_EQ(client.read().body, "GET /last  ");
}

TEST_F(HttpConnection, RefusalReachesAClientThatIsStillSending) {
  ScriptedServer server({.max_body_size = 100});
  WireClient client(server.port);
  const std::string body(std::size_t{16} * 1024 * 1024, 'b');
  EXPECT_EQ(client.ask(upload(body.size()) + body).status, 413);
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpConnection, ConnectionPastTheLimitGets503WhileTheOthersAreBeingAnswered) {
  ScriptedServer server({.threads = 2, .max_connections = 1});
  WireClient seated(server.port);
  seated.send(get("/defer"));
  Deferred deferred = server.next_deferred();
  EXPECT_EQ(WireClient(server.port).ask(get("/")).status, 503);
  EXPECT_EQ(server.log.count("a client was refused more than its share"), 1);
  std::move(deferred).send({201});
  EXPECT_EQ(seated.read().status, 201);
  EXPECT_EQ(seated.ask(get("/")).status, 200);
}

TEST_F(HttpConnection, IdleConnectionOnAnotherLoopMakesWayForANewOne) {
  ScriptedServer server({.threads = 2, .max_connections = 1});
  WireClient idle(server.port);
  idle.ask(get("/"));
  EXPECT_EQ(WireClient(server.port).ask(get("/")).status, 200);
  EXPECT_EQ(idle.read().status, 503);
  EXPECT_TRUE(idle.sees_end());
}

TEST_F(HttpConnection, BusyConnectionThatLosesItsSeatStillGetsItsAnswer) {
  ScriptedServer server({.max_connections = 2});
  std::array<WireClient, 2> greedy;
  std::vector<Deferred> held;
  for (const WireClient& client : greedy) {
    client.come_from(2);
    client.connect(server.port);
    client.send(get("/defer"));
    held.push_back(server.next_deferred());
  }
  WireClient ordinary(server.port);
  for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(ordinary.ask(get("/")).status, 200);
  for (Deferred& deferred : held) std::move(deferred).send({201});
  std::vector<std::string> endings;
  for (WireClient& client : greedy) {
    const auto reply = client.read();
    EXPECT_EQ(reply.status, 201);
    endings.push_back(reply.header("Connection"));
  }
  EXPECT_THAT(endings, ::testing::UnorderedElementsAre("close", ""));
}

TEST_F(HttpConnection, RequestInTwoReadsTakesItsRoomFromAnUnfinishedUpload) {
  const std::string unfinished = upload(801) + std::string(800, 'b');
  ScriptedServer server({.max_buffered_bytes = unfinished.size()});
  WireClient greedy(server.port);
  greedy.send(unfinished);
  catch_up(server);
  WireClient visitor(server.port);
  visitor.send("GET /redirect HTTP/1.1\r\n");
  EXPECT_EQ(greedy.read().status, 503);
  EXPECT_EQ(visitor.ask("Host: h\r\n\r\n").status, 302);

  WireClient next(server.port);
  next.send(unfinished);
  catch_up(server);
  EXPECT_EQ(next.ask("b").status, 200);
}

TEST_F(HttpConnection, MemoryCountsAgainstTheClientBehindAProxy) {
  const auto client_of = [](const Request& request) {
    return IpAddress{{static_cast<std::uint8_t>(request.header("Client").size())}};
  };
  const auto unfinished = [](const std::string& client, std::size_t size) {
    return ScriptedServer::post("/", "Client: " + client + "\r\nContent-Length: " +
                                         std::to_string(size + 1) + "\r\n") +
           std::string(size, 'b');
  };
  ScriptedServer server({.max_buffered_bytes = 10'000, .client_of = client_of});
  WireClient ordinary(server.port);  // Its upload is both the oldest and the largest.
  ordinary.send(unfinished("o", 3000));
  catch_up(server);
  std::array<WireClient, 10> greedy;
  for (const WireClient& client : greedy) {
    client.connect(server.port);
    client.send(unfinished("gg", 1000));
  }
  EXPECT_EQ(greedy.front().read().status, 503);
  catch_up(server);
  EXPECT_EQ(ordinary.ask("b").status, 200);
}

TEST_F(HttpConnection, UnreadRepliesMakeWayForOneThatIsBeingRead) {
  constexpr std::size_t reply_size =
      std::size_t{32} * 1024 * 1024;  // The kernel takes little of it.
  ScriptedServer server({.max_unsent_bytes = 2 * reply_size});
  const auto ask = [&](const WireClient& client) {
    client.connect(server.port);
    client.send(get("/defer"));
    server.next_deferred().send({.body = std::string(reply_size, 'x')});
  };
  const std::array<WireClient, 2> greedy;
  for (const WireClient& client : greedy) {
    client.come_from(2);
    ask(client);
  }
  WireClient ordinary;
  ask(ordinary);
  EXPECT_TRUE(eventually([&] { return greedy[0].was_reset() != greedy[1].was_reset(); }));
  EXPECT_EQ(ordinary.read().body.size(), reply_size);
  EXPECT_EQ(server.log.count("a client was refused more than its share"), 1);
}

TEST_F(HttpConnection, PipelinePastTheBudgetEndsAfterTheDeferredAnswer) {
  ScriptedServer server({.max_buffered_bytes = 10});
  WireClient client(server.port);
  client.send(get("/defer") + get("/no-room"));
  server.next_deferred().send({201});
  const auto reply = client.read();
  EXPECT_EQ(reply.status, 201);
  EXPECT_EQ(reply.header("Connection"), "close");
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpConnection, SlowRequestGets408HoweverSteadilyItDribbles) {
  ScriptedServer server({.request_timeout = brief});
  WireClient stalled(server.port);
  EXPECT_EQ(stalled.ask(upload(2) + "b").status, 408);

  WireClient dribbling(server.port);
  dribbling.send("GET /");
  std::jthread dribble([&](const std::stop_token& stop) {
    eventually([&] {
      dribbling.send("a");
      return stop.stop_requested();
    });
  });
  EXPECT_EQ(dribbling.read().status, 408);
}

TEST_F(HttpConnection, IdleClientIsClosedButOneAwaitingAnAnswerIsNot) {
  ScriptedServer server({.idle_timeout = 5 * brief});
  WireClient waiting(server.port);
  waiting.send(get("/defer"));
  Deferred deferred = server.next_deferred();
  EXPECT_TRUE(WireClient(server.port).sees_end());

  std::move(deferred).send({201});
  EXPECT_EQ(waiting.read().status, 201);
  EXPECT_TRUE(waiting.sees_end());
}

TEST_F(HttpConnection, ClientThatNeverReadsIsCutOff) {
  ScriptedServer server({.request_timeout = brief});
  const WireClient client(server.port);
  client.send(flood());
  EXPECT_TRUE(eventually([&] { return client.was_reset(); }));
}

TEST_F(HttpConnection, OverdueAnswerBecomes503AndIsThenIgnored) {
  ScriptedServer server({.answer_timeout = brief});
  WireClient client(server.port);
  EXPECT_EQ(client.ask(get("/defer")).status, 503);
  Deferred overdue = server.next_deferred();
  EXPECT_TRUE(overdue.request().is_abandoned());
  std::move(overdue).send({201});
  catch_up(server);
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpConnection, RunningOutOfDescriptorsWarnsOnceAndRecovers) {
  ScriptedServer server({.request_timeout = 5 * brief});
  // The undefined-behaviour sanitizer needs a pipe the first time it checks each dynamic type.
  server.log.warn(std::system_category().message(EMFILE));
  ASSERT_EQ(server.log.count("cannot accept connections"), 0);
  WireClient established(server.port);
  established.ask(get("/redirect"));
  WireClient(server.port).ask("GET /");
  WireClient queued;
  {
    const DescriptorFamine famine;
    queued.connect(server.port);
    queued.send(get("/"));
    ASSERT_TRUE(eventually([&] { return server.log.count("cannot accept connections") > 0; }));
    EXPECT_EQ(established.ask(get("/redirect")).status, 302);
    EXPECT_EQ(established.ask("GET /").status, 408);  // Long enough for several more attempts.
  }
  EXPECT_EQ(queued.read().status, 200);
  EXPECT_EQ(server.log.count("cannot accept connections"), 1);
  EXPECT_TRUE(eventually([&] { return server.log.count("accepting connections again") == 1; }));
}

TEST_F(HttpConnection, SecondServerOnThePortFailsByName) {
  ScriptedServer first;
  Server second({}, first.log);
  EXPECT_THAT(testing::message_of(second.bind({"127.0.0.1", first.port})),
              ::testing::HasSubstr(std::to_string(first.port) + ": the address is already in use"));
}

TEST_F(HttpConnection, RestartBindsTheSamePortAtOnce) {
  ScriptedServer first;
  WireClient client(first.port);
  client.ask(get("/"));
  first.stop();
  const ScriptedServer second({}, first.port);
  EXPECT_EQ(WireClient(second.port).ask(get("/")).status, 200);
}

TEST_F(HttpConnection, ShutdownFinishesRequestsInFlightAndClosesIdleConnections) {
  ScriptedServer server;
  std::jthread stopper;
  WireClient idle(server.port);
  WireClient deferred(server.port);
  WireClient partial(server.port);
  WireClient silent(server.port);
  idle.ask(get("/"));
  deferred.send(get("/defer") + get("/behind"));
  partial.send(upload(2) + "a");
  catch_up(server);

  stopper = std::jthread([&] { server.stop(); });
  EXPECT_TRUE(idle.sees_end());
  EXPECT_EQ(silent.ask(get("/first")).header("Connection"), "close");
  EXPECT_THROW(WireClient{server.port}, std::system_error);

  server.next_deferred().send({201});
  EXPECT_EQ(deferred.read().status, 201);
  EXPECT_EQ(deferred.read().header("Connection"), "close");
  EXPECT_TRUE(deferred.sees_end());

  const auto reply = partial.ask("b");
  EXPECT_EQ(reply.body, "POST /  ab");
  EXPECT_EQ(reply.header("Connection"), "close");
  EXPECT_TRUE(partial.sees_end());
}

TEST_F(HttpConnection, ShutdownGivesUpInTheEndAndLateAnswersAreHarmless) {
  std::optional<ScriptedServer> server(ServerOptions{.shutdown_timeout = brief});
  WireClient client(server->port);
  client.send(get("/defer"));
  Deferred late = server->next_deferred();
  server->stop();
  EXPECT_EQ(server->log.count("shutdown gave up on connections"), 1);
  server.reset();
  std::move(late).send({});
  EXPECT_TRUE(client.sees_end());
}

}  // namespace
}  // namespace tinyhop::http
