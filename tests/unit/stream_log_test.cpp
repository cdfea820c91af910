#include "infra/log/stream_log.hpp"

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "domain/base/ascii.hpp"
#include "infra/log/request_scope.hpp"
#include "support/fakes.hpp"

namespace tinyhop::log {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::MatchesRegex;

std::vector<std::string> lines_logged(std::string_view format, auto work) {
  ::testing::internal::CaptureStderr();
  StreamLog log(LogLevel::info, format);
  work(log);
  return ascii::split(::testing::internal::GetCapturedStderr(), '\n');
}

TEST(StreamLog, WritesJsonWhenNotOnATerminal) {
  const auto lines = lines_logged("auto", [](Log& log) {
    log.debug("too quiet");
    log.warn("slow flush", {{"store", "sqlite"}, {"ms", 12}});
  });
  EXPECT_THAT(lines,
              ElementsAre(MatchesRegex(R"(\{"time":"[-0-9]{10}T[:.0-9]{12}Z","level":"warn",)"
                                       R"("message":"slow flush","store":"sqlite","ms":12\})")));
}

TEST(StreamLog, QuotesTextOnlyWhereItCouldBeMisread) {
  const auto lines = lines_logged("text", [](Log& log) {
    log.info("made", {{"code", "abc"}, {"title", "a b=c"}, {"tag", ""}});
  });
  EXPECT_THAT(lines, ElementsAre(EndsWith(R"(Z info  made code=abc title="a b=c" tag="")")));
}

TEST(StreamLog, KeepsUsersTextFromForgingLinesOrDrivingTheTerminal) {
  const auto work = [](Log& log) {
    log.info("made", {{"code", "é\"\\\n\x1b[2J\u009b\u2028\xff{}%v\xe2\x82"}});
  };
  const std::string escaped = R"("é\"\\\u000a\u001b[2J\u009b\u2028\ufffd{}%v\ufffd\ufffd")";
  EXPECT_THAT(lines_logged("text", work), ElementsAre(EndsWith("code=" + escaped)));
  EXPECT_THAT(lines_logged("json", work), ElementsAre(EndsWith("\"code\":" + escaped + "}")));
}

TEST(StreamLog, CutsLongTextBetweenCharacters) {
  const std::string kept = std::string(StreamLog::max_field_size - 1, 'a') + "é";
  const auto lines = lines_logged("json", [&](Log& log) { log.info("m", {{"t", kept + "z"}}); });
  EXPECT_EQ(boost::json::parse(lines.at(0)).at("t").as_string(), kept + "…");
}

TEST(RequestScope, MarksLinesUntilItEnds) {
  const auto lines = lines_logged("text", [](Log& log) {
    {
      const RequestScope outer("one");
      {
        const RequestScope inner("two");
        log.info("a");
      }
      log.info("b");
    }
    log.info("c");
  });
  EXPECT_THAT(lines, ElementsAre(EndsWith("a request_id=two"), EndsWith("b request_id=one"),
                                 EndsWith(" c")));
}

TEST(RequestScope, BelongsToItsThread) {
  const auto lines = lines_logged("json", [](Log& log) {
    testing::in_parallel(4, [&](int index) {
      const auto id = std::to_string(index);
      const RequestScope scope(id);
      for (int line = 0; line < 100; ++line) log.info("working", {{"thread", id}});
    });
  });
  ASSERT_EQ(lines.size(), 400);
  for (const auto& line : lines) {
    const auto event = boost::json::parse(line);
    EXPECT_TRUE(event.at("request_id") == event.at("thread")) << line;
  }
}

}  // namespace
}  // namespace tinyhop::log
