#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "support/fitful_transport.hpp"
#include "support/scripted_server.hpp"
#include "support/wire_client.hpp"

namespace tinyhop::http {
namespace {

class HttpTransport : public ::testing::Test {
 protected:
  using Fitful = testing::FitfulTransport;

  void start(const ServerOptions& options = {}) {
    server.emplace(options, 0, [](const Socket& socket, const IpAddress& /*peer*/, Waker waker) {
      return std::make_unique<Fitful>(socket, waker);
    });
    client.emplace(server->port);
  }

  static std::string get(const std::string& target, const std::string& headers = "") {
    return testing::ScriptedServer::get(target, headers);
  }

  static std::string first(const std::string& bytes) { return std::string(Fitful::hello) + bytes; }

  bool sees_goodbye() { return client->read().status == 599 && client->sees_end(); }

  std::optional<testing::ScriptedServer> server;
  std::optional<testing::WireClient> client;
};

TEST_F(HttpTransport, RequestsHeldInTheTransportAreServedWhileTheSocketIsQuiet) {
  start();
  const std::string body(5000, 'b');
  client->send(first(get("/redirect") + get("/defer") +
                     testing::ScriptedServer::upload(body.size()) + body + get("/large")));
  server->next_deferred().send({201});
  EXPECT_EQ(client->read().status, 302);
  EXPECT_EQ(client->read().status, 201);
  EXPECT_EQ(client->read().body, "POST /  " + body);
  EXPECT_EQ(client->read().body, std::string(testing::ScriptedServer::large_size, 'x'));
  EXPECT_EQ(client->ask(get("/again")).body, "GET /again  ");
}

TEST_F(HttpTransport, AWriteThatWantsAReadGoesOnWhenTheClientSends) {
  start();
  client->send(first(get("/defer")));
  server->next_deferred().send({.body = "^answer"});
  EXPECT_EQ(client->read_head().status, 200);
  client->send("." + get("/redirect"));
  EXPECT_EQ(client->take(7), "^answer");
  EXPECT_EQ(client->read().status, 302);
}

TEST_F(HttpTransport, TheEndOfItsStreamIsSentBeforeTheSocketCloses) {
  start();
  EXPECT_EQ(client->ask(first(get("/", "Connection: close\r\n"))).status, 200);
  EXPECT_TRUE(sees_goodbye());

  client.emplace(server->port);
  EXPECT_EQ(client->ask(first("nonsense\r\n\r\n")).status, 400);
  EXPECT_TRUE(sees_goodbye());
}

TEST_F(HttpTransport, AHandshakeHasOnlyAsLongAsARequest) {
  start({.request_timeout = Duration(50)});
  EXPECT_TRUE(client->sees_end());
}

TEST_F(HttpTransport, ARefusalWaitsForTheHandshake) {
  start({.max_connections = 1});
  testing::WireClient newcomer(server->port);
  EXPECT_EQ(newcomer.ask(first(get("/"))).status, 200);
  EXPECT_EQ(client->ask(Fitful::hello).status, 503);
  EXPECT_TRUE(sees_goodbye());
}

TEST_F(HttpTransport, AHalfCloseIsToldFromAHangUp) {
  start();
  client->send(first(get("/defer")));
  Deferred awaited = server->next_deferred();
  client->finish_sending();
  testing::WireClient(server->port).ask(first(get("/")));
  EXPECT_FALSE(awaited.request().is_abandoned());
  std::move(awaited).send({201});
  EXPECT_EQ(client->read().status, 201);

  client.emplace(server->port);
  client->send(first(get("/defer")));
  const Deferred forsaken = server->next_deferred();
  client.reset();
  EXPECT_TRUE(testing::eventually([&] { return forsaken.request().is_abandoned(); }));
}

}  // namespace
}  // namespace tinyhop::http
