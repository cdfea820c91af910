#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "infra/http/server/request_parser.hpp"
#include "support/scripted_server.hpp"
#include "support/wire_client.hpp"

namespace tinyhop::http {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;
using testing::ScriptedServer;
using testing::WireClient;

class HttpProtocol : public ::testing::Test {
 protected:
  static inline const ServerOptions options{
      .max_header_size = 1024, .max_header_count = 8, .max_body_size = 100};

  static std::string get(const std::string& target, const std::string& headers = "") {
    return ScriptedServer::get(target, headers);
  }
  static std::string post(const std::string& headers) { return ScriptedServer::post("/", headers); }
  static std::string chunked() { return post("Transfer-Encoding: chunked\r\n"); }

  // The request that follows it must never be served.
  void expect_refused(int status, const std::string& request) {
    SCOPED_TRACE(request.substr(0, 200));
    WireClient fresh(server.port);
    const auto reply = fresh.ask(request + get("/smuggled"));
    EXPECT_EQ(reply.status, status);
    EXPECT_EQ(reply.header("Connection"), "close");
    EXPECT_TRUE(fresh.sees_end());
    EXPECT_EQ(server.handled, 0);
  }

  ScriptedServer server{options};
  WireClient client{server.port};
};

TEST_F(HttpProtocol, RedirectHasOnlyTheHeadersItNeeds) {
  EXPECT_THAT(client.ask(get("/redirect")).head,
              MatchesRegex("HTTP/1.1 302 Found\r\n"
                           "Location: https://example.com/a\\?b#c\r\n"
                           "Cache-Control: no-store\r\n"
                           "Content-Length: 0\r\n"
                           "Date: [A-Za-z]{3}, [0-9]{2} [A-Za-z]{3} 2[0-9]{3} [0-9:]{8} GMT\r\n"));
}

TEST_F(HttpProtocol, KeepsTheConnectionUntilAskedToClose) {
  EXPECT_EQ(client.ask(get("/a?b=c?d")).body, "GET /a b=c?d ");
  EXPECT_EQ(client.ask(post("Content-Length: 2\r\n") + "hi").body, "POST /  hi");
  EXPECT_EQ(client.ask(get("/", "Connection: close\r\n")).header("Connection"), "close");
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpProtocol, Http10ClosesUnlessAskedToKeepAlive) {
  EXPECT_EQ(client.ask("GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n").header("Connection"),
            "keep-alive");
  EXPECT_EQ(client.ask("GET /b HTTP/1.0\r\n\r\n").body, "GET /b  ");
  EXPECT_TRUE(client.sees_end());
}

TEST_F(HttpProtocol, PipelinedAnswersKeepTheirOrderAcrossDeferrals) {
  client.send(get("/1") + get("/defer?2") + get("/3") + get("/defer?4"));
  EXPECT_EQ(client.read().body, "GET /1  ");
  for (const char* later : {"/5", "/6"}) {
    Deferred deferred = server.next_deferred();
    client.send(get(later));
    Response response = ScriptedServer::echo(deferred.request());
    std::move(deferred).send(std::move(response));
  }
  for (const char* body : {"GET /defer 2 ", "GET /3  ", "GET /defer 4 ", "GET /5  ", "GET /6  "}) {
    EXPECT_EQ(client.read().body, body);
  }
}

TEST_F(HttpProtocol, JoinsChunksAndIgnoresTrailers) {
  const auto reply = client.ask(chunked() + "2;a=b\r\nab\r\n3\r\ncde\r\n0\r\n" +
                                "Authorization: x\r\nConnection: close\r\n\r\n");
  EXPECT_EQ(reply.body, "POST /  abcde");
  EXPECT_EQ(reply.header("Saw-Authorization"), "");
  EXPECT_EQ(client.ask(chunked() + "0\r\n\r\n").body, "POST /  ");
}

TEST_F(HttpProtocol, SaysContinueBeforeTheBody) {
  EXPECT_EQ(client.ask(post("Expect: 100-Continue\r\nContent-Length: 2\r\n")).status, 100);
  const auto reply = client.ask("hi");
  EXPECT_EQ(reply.body, "POST /  hi");
  EXPECT_EQ(reply.header("Saw-Content-Length"), "2");
}

TEST_F(HttpProtocol, RefusesAnExpectationItCannotMeet) {
  EXPECT_EQ(client.ask(post("Expect: 100-continue\r\nContent-Length: 101\r\n")).status, 413);
  expect_refused(417, post("Expect: miracles\r\nContent-Length: 2\r\n"));
}

TEST_F(HttpProtocol, HeadGetsTheLengthButNoBody) {
  client.send("HEAD /a HTTP/1.1\r\nHost: h\r\n\r\nHEAD /defer HTTP/1.1\r\nHost: h\r\n\r\n");
  EXPECT_EQ(client.read_head().header("Content-Length"), "9");
  server.next_deferred().send({200, {}, "body"});
  EXPECT_EQ(client.read_head().header("Content-Length"), "4");
  EXPECT_EQ(client.ask(get("/b")).body, "GET /b  ");
}

TEST_F(HttpProtocol, NoContentAndNotModifiedHaveNeitherLengthNorBody) {
  EXPECT_EQ(client.ask(get("/status?204")).header("Content-Length"), "");
  EXPECT_EQ(client.ask(get("/status?304")).header("Content-Length"), "");
  EXPECT_EQ(client.ask(get("/status?200")).body, "x");
}

TEST_F(HttpProtocol, AbsoluteTargetOverrulesTheHostHeader) {
  const auto reply = client.ask(get("HTTP://s.example:81/a?b"));
  EXPECT_EQ(reply.body, "GET /a b ");
  EXPECT_EQ(reply.header("Saw-Host"), "s.example:81");
  EXPECT_EQ(client.ask(get("https://s.example?b")).body, "GET / b ");
  EXPECT_EQ(client.ask("GET http://old.example HTTP/1.0\r\n\r\n").header("Saw-Host"),
            "old.example");
}

TEST_F(HttpProtocol, PassesOnWhatLenientClientsSend) {
  EXPECT_EQ(client.ask("\r\n" + get("/a")).body, "GET /a  ");
  EXPECT_EQ(client.ask(get("/🍕?é=%2F")).body, "GET /🍕 é=%2F ");
  EXPECT_EQ(client.ask(get("/", "Empty:\r\nPadded: \t a \r\n")).header("Saw-Padded"), "a");
  EXPECT_EQ(client.ask("BREW / HTTP/1.1\r\nHost: h\r\n\r\n").body, "OTHER /  ");
}

TEST_F(HttpProtocol, ReportsThePeerInMappedForm) {
  EXPECT_EQ(client.ask(get("/peer")).body,
            std::string(10, 0) + std::string("\xff\xff\x7f\0\0\1", 6));
}

TEST_F(HttpProtocol, RefusesAnythingButOneValidHost) {
  expect_refused(400, "GET / HTTP/1.1\r\n\r\n");
  expect_refused(400, get("/", "Host: h\r\n"));
  expect_refused(400, "GET / HTTP/1.1\r\nHost: a/b\r\n\r\n");
  expect_refused(400, get("http://user@h/"));
}

TEST_F(HttpProtocol, RefusesAmbiguousFraming) {
  for (const char* headers : {
           "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n",
           "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n",
           "Content-Length: 5\r\nContent-Length: 6\r\n",
           "Content-Length: 5, 6\r\n",
           "Content-Length: +5\r\n",
           "Content-Length: 99999999999999999999\r\n",
           "Transfer-Encoding: gzip\r\n",
           "Transfer-Encoding: gzip, chunked\r\n",
           "Transfer-Encoding: chunked, gzip\r\n",
           "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n",
           "Transfer-Encoding:\r\n chunked\r\n",
           "Folded: a\r\n b\r\n",
           "Content-Length : 5\r\n",
           "Bare: a\nContent-Length: 5\r\n",
       }) {
    expect_refused(400, post(headers) + "0\r\n\r\n");
  }
  expect_refused(400, "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n");
  expect_refused(400, chunked() + "1\r\nab\r\n0\r\n\r\n");
  expect_refused(400, chunked() + "x\r\n\r\n");
}

TEST_F(HttpProtocol, RefusesWhatIsNotHttp1) {
  expect_refused(505, "GET / HTTP/2.0\r\n\r\n");
  expect_refused(400, "GET / HTTQ/1.1\r\n\r\n");
  expect_refused(400, "GET / HTTP/1.1\nHost: h\n\n");
  expect_refused(400, "\x16\x03\x01");
  expect_refused(400, get("no-slash"));
  expect_refused(400, get("ftp://h/"));
}

TEST_F(HttpProtocol, AcceptsUpToEachLimitAndNoFurther) {
  const auto head_of = [](std::size_t size) {
    return get("/", "A: " + std::string(size - get("/", "A: \r\n").size(), 'a') + "\r\n");
  };
  const std::string seven_headers = ascii::join(std::vector<std::string>(7, "A: a\r\n"), "");
  const std::string full_body(100, 'a');
  expect_refused(414, get("/" + std::string(1024, 'a')));
  expect_refused(431, head_of(1025));
  expect_refused(431, get("/", seven_headers + "A: a\r\n"));
  expect_refused(431, chunked() + "1;" + std::string(100'000, 'a'));
  expect_refused(413, post("Content-Length: 101\r\n"));
  expect_refused(413, chunked() + "64\r\n" + full_body + "\r\n1\r\na\r\n0\r\n\r\n");

  EXPECT_EQ(client.ask(head_of(1024)).status, 200);
  EXPECT_EQ(client.ask(get("/", seven_headers)).status, 200);
  EXPECT_EQ(client.ask(post("Content-Length: 100\r\n") + full_body).status, 200);
}

TEST_F(HttpProtocol, HeadersCannotSplitOrReframeAResponse) {
  const auto reply = client.ask(get("/split"));
  EXPECT_EQ(reply.header("Value"), "a    HTTP/1.1 200 OK Set-Cookie: b");
  EXPECT_THAT(reply.head, Not(HasSubstr("\nSet-Cookie")));
  EXPECT_THAT(reply.head, Not(HasSubstr("content-length")));
  EXPECT_EQ(reply.body, "body");
  EXPECT_EQ(client.ask(get("/split-redirect")).header("Location"), "/a  Set-Cookie: b");
}

TEST_F(HttpProtocol, HandlerThatFailsToAnswerGives500) {
  EXPECT_EQ(WireClient(server.port).ask(get("/throw")).status, 500);
  EXPECT_EQ(server.log.count("request handler failed"), 1);
  EXPECT_EQ(WireClient(server.port).ask(get("/ignore")).status, 500);
  client.send(get("/defer"));
  server.next_deferred();
  EXPECT_EQ(client.read().status, 500);
}

TEST_F(HttpProtocol, SecondAnswerToARequestIsNeverSent) {
  EXPECT_EQ(client.ask(get("/twice")).body, "GET /twice  ");
  EXPECT_EQ(client.ask(get("/next")).body, "GET /next  ");
  EXPECT_EQ(server.log.count("request handler failed"), 1);
}

// A socket would join the pieces, so this drives the parser itself.
TEST_F(HttpProtocol, RequestReadsTheSameHoweverItIsCutUp) {
  const auto read_in_pieces = [](std::string_view wire, std::size_t piece) -> std::string {
    RequestParser parser(options);
    std::string pending;
    for (std::size_t at = 0; at < wire.size(); at += piece) {
      const std::string buffer = pending + std::string(wire.substr(at, piece));
      std::string_view input = buffer;
      if (parser.parse(input) == RequestParser::Outcome::complete) {
        const Response echo = ScriptedServer::echo(parser.request());
        return echo.body + " " + echo.headers.at(0).second + std::string(input);
      }
      pending = input;
    }
    return "incomplete";
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {get("/a?b", "C: d\r\n"), "GET /a b  h"},
      {post("Content-Length: 5\r\n") + "hello", "POST /  hello h"},
      {chunked() + "0\r\n\r\n", "POST /   h"},
      {chunked() + "1;a=\"b\"\r\nh\r\n4\r\nello\r\n0\r\nT: u\r\n\r\n", "POST /  hello h"},
  };
  for (const auto& [wire, expected] : cases) {
    for (std::size_t piece = 1; piece <= wire.size(); ++piece) {
      EXPECT_EQ(read_in_pieces(wire, piece), expected) << "in pieces of " << piece;
    }
  }
}

TEST(HttpEndpoint, ReadsAnAddressAndAPort) {
  const auto read = [](std::string_view text) { return testing::must(Endpoint::parse(text)); };
  EXPECT_EQ(read("localhost:8080").to_string(), "127.0.0.1:8080");
  EXPECT_EQ(read("[0:0::1]:0").to_string(), "[::1]:0");
  EXPECT_TRUE(read("0.0.0.0:80").is_wildcard());
  EXPECT_TRUE(read("[::0]:80").is_wildcard());
  EXPECT_FALSE(read("127.0.0.1:80").is_wildcard());
}

TEST(HttpEndpoint, NamesThePartThatIsWrong) {
  const auto fault = [](std::string_view text) {
    return testing::message_of(Endpoint::parse(text));
  };
  EXPECT_THAT(fault("8080"), HasSubstr("an address and a port"));
  EXPECT_THAT(fault("[::1]"), HasSubstr("an address and a port"));
  EXPECT_THAT(fault("127.0.0.1:65536"), HasSubstr("the port must"));
  EXPECT_THAT(fault("::1:80"), HasSubstr("the host must"));
  EXPECT_THAT(fault("example.com:80"), HasSubstr("the host must"));
}

}  // namespace
}  // namespace tinyhop::http
