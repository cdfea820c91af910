#include "support/visitors.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "domain/base/ascii.hpp"
#include "domain/visit/record/batch.hpp"
#include "domain/visit/record/visitor_classifier.hpp"
#include "infra/geo/mmdb_countries.hpp"
#include "infra/system/time_text.hpp"
#include "infra/system/time_zone.hpp"
#include "infra/text/csv.hpp"
#include "support/results.hpp"

namespace tinyhop::visit {
namespace {

using namespace std::string_literals;
using testing::must;

const std::string webkit = " AppleWebKit/537.36 (KHTML, like Gecko) ";
const std::string ios_webview =
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Mobile/15E148";

std::string classified(std::string_view user_agent) {
  const Agent agent = classify_agent(user_agent);
  return agent.is_bot ? "bot"
                      : ascii::join(std::array{agent.browser, agent.system, agent.device}, ", ");
}

TEST(Agent, NamesTheBrowserRatherThanWhatItImitates) {
  const std::string chrome(testing::chrome_on_windows);
  const std::vector<std::pair<std::string, std::string>> cases{
      {chrome, "Chrome, Windows, desktop"},
      {chrome + " Edg/131.0.0.0", "Edge, Windows, desktop"},
      {chrome + " OPR/116.0.0.0", "Opera, Windows, desktop"},
      {std::string(testing::safari_on_iphone), "Safari, iOS, mobile"},
      {std::string(testing::firefox_on_android), "Firefox, Android, mobile"},
      {"Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
       "Firefox, Linux, desktop"},
      {"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" + webkit + "Version/18.1 Safari/605.1.15",
       "Safari, macOS, desktop"},
      {"Mozilla/5.0 (X11; CrOS x86_64 14541.0.0)" + webkit + "Chrome/131.0.0.0 Safari/537.36",
       "Chrome, ChromeOS, desktop"},
      {"Mozilla/5.0 (Linux; Android 10; K)" + webkit +
           "SamsungBrowser/27.0 Chrome/125.0 Safari/537",
       "Samsung Internet, Android, tablet"},
      {"Mozilla/5.0 (iPad; CPU OS 18_1 like Mac OS X)" + webkit + "CriOS/131.0 Mobile/15E148",
       "Chrome, iOS, tablet"},
      {"Mozilla/5.0 (SMART-TV; Linux; Tizen 7.0)" + webkit + "Version/7.0 TV Safari/537.36",
       "other, Linux, tv"},
      {ios_webview, "WebView, iOS, mobile"},
      {ios_webview + " (Ecosia ios@9.1.0)", "Ecosia, iOS, mobile"},
      {ios_webview + " TTID/201200@shop_iphone_10.1", "WebView, iOS, mobile"},
      {"MQQBrowser/40 " + ios_webview, "QQ Browser, iOS, mobile"},
      {"Nokia200/2.0 Profile/MIDP-2.1 Configuration/CLDC-1.1", "other, other, mobile"},
      {ios_webview + " Instagram 360.0.0 (iPhone15,2; iOS 18_1; en_US)", "Instagram, iOS, mobile"},
  };
  for (const auto& [agent, expected] : cases) EXPECT_EQ(classified(agent), expected) << agent;
}

TEST(Agent, TakesWhateverIsNotShapedLikeABrowserForABot) {
  const std::string chrome(testing::chrome_on_windows);
  for (const std::string& agent :
       {""s, "curl/8.5.0"s, "WhatsApp/2.0"s, "Mozilla/5.0"s, "Mozilla/5.0 (compatible; New/1.0)"s,
        "Mozilla/5.0 (Windows NT 10.0) Thing/2"s, chrome + " ExampleBot/1.0",
        chrome + " (+https://example.com/about)", chrome + " (ops@example.org)", chrome + " PTST/1",
        "Nokia200/2.0 Profile/MIDP-2.1 (compatible; ExampleBot/1.0)"s, "\0\xff("s,
        std::string(100'000, '(')}) {
    EXPECT_EQ(classified(agent), "bot") << agent.substr(0, 200);
  }
}

TEST(Agent, IsNotMisledByTheNameOfAPhoneOrACarrier) {
  EXPECT_EQ(
      classified("Mozilla/5.0 (Linux; U; Android 12; CUBOT P60)" + webkit + "Chrome/1 Mobile"),
      "Chrome, Android, mobile");
  EXPECT_EQ(classified(ios_webview + " [FBAN/FBIOS;FBCR/Botswana Mobile]"),
            "Facebook, iOS, mobile");
}

std::string value_in(std::size_t dimension, Hit hit, const Countries* countries = nullptr) {
  hit.user_agent = testing::chrome_on_windows;
  return ascii::split(VisitorClassifier(countries).profile_of(hit), Batch::value_end).at(dimension);
}

TEST(VisitorClassifier, KeepsOnlyTheHostOfAReferrer) {
  const auto referrer = [](std::string_view url) { return value_in(0, {.referrer = url}); };
  EXPECT_EQ(referrer("https://WWW.News.Example.:8443/a?user=ana#top"), "news.example");
  EXPECT_EQ(referrer("android-app://com.example.mail/"), "com.example.mail");
  EXPECT_EQ(referrer(""), "");
  for (const std::string& odd : {"nonsense"s, "https://<script>/"s, "https://ana:pw@a.example/"s,
                                 "https://a\tb/"s, "https://" + std::string(101, 'a')}) {
    EXPECT_EQ(referrer(odd), "other") << odd;
  }
}

TEST(VisitorClassifier, KeepsTheFirstLanguageWithoutItsRegion) {
  EXPECT_EQ(value_in(1, {.accept_language = "PT-br,en;q=0.8"}), "pt");
  EXPECT_EQ(value_in(1, {.accept_language = "fil"}), "fil");
  EXPECT_EQ(value_in(1, {.accept_language = "*"}), "");
  EXPECT_EQ(value_in(1, {.accept_language = "english"}), "");
}

TEST(VisitorClassifier, TakesAProbeByABrowserForABot) {
  EXPECT_EQ(VisitorClassifier(nullptr).profile_of(
                {.is_probe = true, .user_agent = testing::safari_on_iphone}),
            "");
}

TEST(Memo, WorksEachAnswerOutOnceUntilItIsFull) {
  Memo<int> memo;
  int calls = 0;
  const auto recall = [&](std::size_t n) {
    return memo.recall(Fingerprint().add(n), [&] { return ++calls; });
  };
  EXPECT_EQ(recall(0), 1);
  EXPECT_EQ(recall(0), 1);
  for (std::size_t n = 1; n < Memo<int>::capacity; ++n) recall(n);
  EXPECT_EQ(recall(0), Memo<int>::capacity + 1);
}

// An IPv4 database of two nodes: 0.0.0.0/2 has the nested layout, 64.0.0.0/2 the flat one, and the
// upper half has no data.
class TinyMmdb : public ::testing::Test {
 protected:
  TinyMmdb() {
    const auto text = [](const std::string& s) { return static_cast<char>(0x40 + s.size()) + s; };
    const auto map = [](int size) { return std::string(1, static_cast<char>(0xe0 + size)); };
    const auto uint16 = [](char value) { return "\xa1"s + value; };
    const auto record = [](std::size_t value) { return "\0\0"s + static_cast<char>(value); };
    const std::string nested = map(1) + text("country") + map(1) + text("iso_code") + text("NP");
    const std::string flat = map(1) + text("country_code") + text("de");
    constexpr std::size_t nodes = 2;
    constexpr std::size_t data = nodes + 16;
    std::ofstream(path, std::ios::binary)
        << record(1) << record(nodes) << record(data) << record(data + nested.size())
        << std::string(16, '\0') << nested << flat << "\xab\xcd\xefMaxMind.com" << map(9)
        << text("node_count") << "\xc1\x02" << text("record_size") << uint16(24)
        << text("ip_version") << uint16(4) << text("database_type") << text("Test")
        << text("languages") << "\0\x04"s << text("binary_format_major_version") << uint16(2)
        << text("binary_format_minor_version") << uint16(0) << text("build_epoch") << "\x01\x02\x01"
        << text("description") << map(0);
  }
  ~TinyMmdb() override { std::remove(path.c_str()); }

  static IpAddress v4(std::uint8_t first) {
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, first, 0, 0, 1}};
  }

  std::string path = ::testing::TempDir() + "tinyhop-" + std::to_string(getpid()) + ".mmdb";
};

TEST_F(TinyMmdb, GivesCountriesInBothLayouts) {
  const auto countries = must(geo::open_mmdb(path));
  EXPECT_EQ(value_in(4, {.address = v4(10)}, countries.get()), "NP");
  EXPECT_EQ(value_in(4, {.address = v4(100)}, countries.get()), "DE");
  EXPECT_EQ(value_in(4, {.address = v4(200)}, countries.get()), "");
  EXPECT_EQ(value_in(4, {.address = {{0x20, 0x01, 0x0d, 0xb8}}}, countries.get()), "");
}

TEST_F(TinyMmdb, YieldsToAProxyThatKnowsTheCountry) {
  const auto countries = must(geo::open_mmdb(path));
  EXPECT_EQ(value_in(4, {.address = v4(10), .country = "fr"}, countries.get()), "FR");
  EXPECT_EQ(value_in(4, {.address = v4(10), .country = "XX"}, countries.get()), "NP");
  EXPECT_EQ(value_in(4, {.address = v4(10), .country = "=1"}, countries.get()), "NP");
}

TEST_F(TinyMmdb, GivesNoCountryOnceItHasShrunk) {
  const auto countries = must(geo::open_mmdb(path));
  std::ofstream(path, std::ios::trunc).close();
  EXPECT_EQ(countries->locate(v4(10)), std::nullopt);
  EXPECT_FALSE(countries->is_available());
  EXPECT_FALSE(countries->refresh());
}

TEST_F(TinyMmdb, IsRefusedByNameWhenItIsSomethingElse) {
  std::ofstream(path) << "not a database";
  EXPECT_THAT(testing::message_of(geo::open_mmdb(path)), ::testing::HasSubstr(path));
}

std::vector<std::string> starts(std::string_view name, Interval interval, std::string_view within) {
  const auto zone = must(system::TimeZone::named(name));
  std::vector<std::string> texts;
  Instant start = zone.start_of(interval, must(system::from_rfc3339(within)));
  for (; texts.size() < 3; start = zone.next_start(interval, start)) {
    texts.push_back(zone.text_of(start).substr(5));
  }
  return texts;
}

TEST(TimeZone, FollowsTheClocks) {
  using enum Interval;
  using ::testing::ElementsAre;
  EXPECT_THAT(starts("America/New_York", day, "2025-06-11T02:00:00Z"),
              ElementsAre("06-10T00:00:00-04:00", "06-11T00:00:00-04:00", "06-12T00:00:00-04:00"));
  EXPECT_THAT(starts("America/New_York", hour, "2025-11-02T05:59:00Z"),
              ElementsAre("11-02T01:00:00-04:00", "11-02T01:00:00-05:00", "11-02T02:00:00-05:00"));
  EXPECT_THAT(starts("Asia/Kathmandu", hour, "2025-01-01T00:00:00Z"),
              ElementsAre("01-01T05:00:00+05:45", "01-01T06:00:00+05:45", "01-01T07:00:00+05:45"));
  EXPECT_THAT(starts("Australia/Lord_Howe", hour, "2025-10-04T14:30:00Z"),
              ElementsAre("10-05T01:00:00+10:30", "10-05T02:30:00+11:00", "10-05T03:00:00+11:00"));
  EXPECT_THAT(starts("America/Santiago", day, "2024-09-07T12:00:00Z"),
              ElementsAre("09-07T00:00:00-04:00", "09-08T01:00:00-03:00", "09-09T00:00:00-03:00"));
  EXPECT_THAT(starts("Pacific/Apia", day, "2011-12-29T12:00:00Z"),
              ElementsAre("12-29T00:00:00-10:00", "12-31T00:00:00+14:00", "01-01T00:00:00+14:00"));
  EXPECT_THAT(starts("Europe/Berlin", week, "2025-03-30T12:00:00Z"),
              ElementsAre("03-24T00:00:00+01:00", "03-31T00:00:00+02:00", "04-07T00:00:00+02:00"));
  EXPECT_THAT(starts("UTC", month, "2024-01-31T12:00:00Z"),
              ElementsAre("01-01T00:00:00+00:00", "02-01T00:00:00+00:00", "03-01T00:00:00+00:00"));
}

TEST(TimeZone, TakesOnlyNamesOfZones) {
  for (const auto* name : {"", "Mars/Base", "Europe", "localtime", "leapseconds", "Europe//Berlin",
                           "/usr/share/zoneinfo/UTC", "../zoneinfo/UTC", "file:UTC"}) {
    EXPECT_TRUE(system::TimeZone::named(name).is(Fault::invalid)) << name;
  }
}

TEST(Csv, KeepsTextFromBecomingAFormulaOrAnotherCell) {
  EXPECT_EQ(text::csv_row({"=1+1", "-a", "+b", "@c", "", "a,\"b\"", "x;=1", "12"}),
            "'=1+1,'-a,'+b,'@c,,\"a,\"\"b\"\"\",\"x;=1\",12\r\n");
}

}  // namespace
}  // namespace tinyhop::visit
