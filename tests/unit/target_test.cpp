#include "domain/url/target.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "infra/text/library_unicode.hpp"
#include "support/generators.hpp"
#include "support/rapidcheck.hpp"
#include "support/results.hpp"

namespace tinyhop::url {
namespace {

class Targets : public ::testing::Test {
 protected:
  using Inputs = std::initializer_list<std::string_view>;

  [[nodiscard]] Target target(std::string_view input) const {
    return testing::must(parser.parse(input));
  }
  [[nodiscard]] std::string location(std::string_view input) const { return target(input).url(); }
  [[nodiscard]] std::string host(std::string_view input) const {
    return parser.host_of(target(input));
  }
  [[nodiscard]] std::string below(std::string_view base, std::string_view input) const {
    return parser.path_below(target(base), target(input)).value_or("(elsewhere)");
  }

  void expect_unchanged(Inputs inputs) const {
    for (const auto input : inputs) EXPECT_EQ(location(input), input);
  }

  void expect_refused(std::string_view reason, Inputs inputs) const {
    for (const auto input : inputs) {
      const auto result = parser.parse(input);
      EXPECT_TRUE(result.is(Fault::invalid)) << input;
      EXPECT_THAT(testing::message_of(result), ::testing::HasSubstr(reason)) << input;
    }
  }

  // What must hold whatever the input.
  void assert_sound(const std::string& input) const {
    const auto result = parser.parse(input);
    RC_ASSERT(result || result.is(Fault::invalid));
    if (!result) return;
    RC_ASSERT(std::ranges::all_of(result->url(), [](char c) { return c > ' ' && c <= '~'; }));
    RC_ASSERT(location(result->url()) == result->url());
    RC_ASSERT(parser.host_of(*result) == ascii::lower(parser.host_of(*result)));
  }

  text::LibraryUnicode unicode;
  TargetParser parser{unicode, {"http", "https", "ftp", "mailto", "tel", "ExampleApp"}};
};

TEST_F(Targets, KeepEveryByteOfAnOrdinaryUrl) {
  expect_unchanged({"https://example.com", "https://example.com/annual%20report.pdf",
                    "https://example.com/?sig=ab%2Bcd%2F%3D", "https://example.com/find?red+green",
                    "https://example.com/doc?print#p2", "https://example.com/list?id[]=1&id[]=2,3",
                    "https://example.com/100%/a|b/{x}/%zz?#", "https://example.com/a/../b\\c//",
                    "https://example.com/@ana?to=a@b#@", "https://example.com?to=a@b",
                    "HTTPS://Example.COM:443/Path", "http://example.com:/", "http://example.com.:0",
                    "http://%65xample.com/", "http://0x7f.1/", "http://[0:0::1]:65535/"});
}

TEST_F(Targets, KeepAsciiHostsThatOnlyIdnaLibrariesRefuse) {
  expect_unchanged({"https://r3---sn.example/", "https://-a-.example/", "https://a_b.example/",
                    "https://xn--i-7iq.ws/", "https://xn--a.example/"});
}

TEST_F(Targets, TrimOuterSpaceAndEncodeWhatAHeaderCannotCarry) {
  EXPECT_EQ(location(" \t https://example.com/a b?c d#e f\r\n"),
            "https://example.com/a%20b?c%20d#e%20f");
  EXPECT_EQ(location("https://example.com/%41é?🍕"), "https://example.com/%41%C3%A9?%F0%9F%8D%95");
}

TEST_F(Targets, SpellInternationalHostsAsABrowserDoes) {
  EXPECT_EQ(location("https://bücher.example/café"), "https://xn--bcher-kva.example/caf%C3%A9");
  EXPECT_EQ(location("HTTP://B%C3%9Ccher.example.:81/"), "HTTP://xn--bcher-kva.example.:81/");
  EXPECT_EQ(location("https://bu\u0308cher.example"), "https://xn--bcher-kva.example");
  EXPECT_EQ(location("https://faß.de"), "https://xn--fa-hia.de");
  EXPECT_EQ(location("https://FAẞ.de"), "https://xn--fa-hia.de");
  EXPECT_EQ(location("https://i❤\ufe0f.ws"), "https://xn--i-7iq.ws");
  EXPECT_EQ(location("https://r3---sn.a_b.faß.❤.ws"), "https://r3---sn.a_b.xn--fa-hia.xn--qei.ws");
  EXPECT_EQ(location("https://ｅｖｉｌ。exam\u00adple．"), "https://evil.example.");
}

TEST_F(Targets, RefuseInternationalHostsRatherThanReachAnother) {
  expect_refused("not a valid international name",
                 {"https://\u200d.example", "https://xn--a.ß", "https://a\u202eb\u202c.example",
                  "https://ß❤.ws", "https://a\u05d0.example", "https://a❤\u2135.example"});
  expect_refused("contains '/'", {"https://evil.example／.bank.example"});
  expect_refused("contains '@'", {"https://bank.example＠evil.example"});
  expect_refused("contains ':'", {"https://example.com：81"});
  expect_refused("contains '%'", {"https://％６５vil.example"});
}

TEST_F(Targets, GainHttpsWhenTheyStartWithAHost) {
  for (const std::string bare : {"example.org/page", "example.org:8080/x", "localhost:3000",
                                 "example.org?u=http://a.b", "192.0.2.1:81", "[::1]:81/"}) {
    EXPECT_EQ(location(bare), "https://" + bare);
    EXPECT_EQ(location("//" + bare), "https://" + bare);
  }
  EXPECT_EQ(location("例え。jp"), "https://xn--r8jz45g.jp");
  expect_refused("must be a full URL",
                 {"hello", "hello there", "hello.", "12345", "/path", "../a.b", "///a.b", "?a.b",
                  "#a.b", "https//example.org", "://a.b"});
  expect_refused("must not be empty", {"", " \n"});
}

TEST_F(Targets, NeverDependOnTheShortLinksOwnUrl) {
  expect_refused("must start with http://", {"http:example.org", "http:\\x", "HTTP:/x", "http:"});
  expect_refused("must start with https://", {"https:/x", "https:?x"});
  EXPECT_EQ(host("http:\\\\example.org\\x"), "example.org");
  EXPECT_EQ(host("https:///example.org/x"), "example.org");
}

TEST_F(Targets, TakeOtherSchemesOnlyWhereAllowed) {
  expect_unchanged({"mailto:desk@example.com?body=a%0D%0Ab", "exampleapp://open?roomId=7",
                    "exampleapp:///open", "exampleapp://1.2.3.4.5/", "tel:911",
                    "ftp://files.example/a;type=i"});
  EXPECT_EQ(location("exampleapp://café"), "exampleapp://caf%C3%A9");
  expect_refused("must name a host", {"exampleapp://:7"});
  expect_refused("contains a space", {"exampleapp://a b"});
  expect_refused("must use an allowed scheme (http, https, ftp, mailto, tel, exampleapp)",
                 {"sms:911", "ssh://example.org", "com.example.app://open"});
}

TEST_F(Targets, NeverRunCodeOrReadFilesWhateverIsAllowed) {
  const TargetParser careless(unicode, {"https", "JavaScript", "data", "vbscript", "file", ""});
  for (const char* input : {"javascript:alert(1)", " JAVASCRIPT://a.b/%0Aalert(1)", "data:,x",
                            "java\tscript:alert(1)", "vbscript:x", "file:///etc/passwd", "/x"}) {
    EXPECT_TRUE(careless.parse(input).is(Fault::invalid)) << input;
  }
  EXPECT_FALSE(can_be_allowed("JavaScript"));
  EXPECT_TRUE(can_be_allowed("mailto"));
}

TEST_F(Targets, RefuseUserInfo) {
  expect_refused("must not contain a user name or password",
                 {"https://bank.example@evil.example", "https://ana:secret@example.com/",
                  "https://@example.com", "https://bank.example\\@evil.example", "desk@example.com",
                  "exampleapp://ana@open"});
}

TEST_F(Targets, RefuseControlCharactersAndBrokenText) {
  using std::string_view_literals::operator""sv;
  expect_refused("control characters",
                 {"https://a.b/\r\nSet-Cookie: x", "https://a\t.b/", "https://a.b/\0x"sv,
                  "https://a.b/\x7f", "https://a.b/\u0085", "\x01https://a.b/"});
  expect_refused("must be valid UTF-8",
                 {"https://a.b/\xe9", "https://a.b/\xc0\xaf", "https://a.b/\xed\xa0\x80",
                  "https://a.b/\xf4\x90\x80\x80", "https://a.b/\xe2\x82", "https://a.b/\x80"});
}

TEST_F(Targets, RefuseHostsAndPortsThatLeadNowhere) {
  expect_refused("must name a host",
                 {"https://", "https://?q", "https://:80", "https://./", "https://\u00ad/"});
  expect_refused("has a host that contains", {"https://a b/", "https://a%2Fb/", "https://a%25b/",
                                              "https://a<b/", "http://a|b"});
  expect_refused("not printable UTF-8", {"https://a%00b/", "https://é%00.b/", "https://%ff.b/"});
  expect_refused("IPv4", {"http://1.2.3.256", "http://256.1", "http://1.2.3.4.5", "http://1..2",
                          "http://09", "http://4294967296", "http://example.0x1", "http://a.1.."});
  expect_refused("IPv6", {"http://[]", "http://[::1", "http://[::1]x", "http://[1::2::3]",
                          "http://[1:2:3:4:5:6:7]", "http://[1:2:3:4::5:6:7:8]", "http://[:1::]",
                          "http://[::00001]", "http://[::1.2.3]", "http://[::01.2.3.4]",
                          "http://[1.2.3.4::]", "http://[fe80::1%25eth0]"});
  expect_refused("port", {"http://a.b:65536", "http://a.b:-1", "http://a.b:8o", "http://a.b:1:2"});
}

TEST_F(Targets, AreLimitedInTheirFinalForm) {
  const auto padded = [](std::string url, std::size_t size) {
    url.resize(size, 'a');
    return url;
  };
  expect_unchanged({padded("https://a.b/", 5000), padded("https://a.b/", Target::max_size)});
  EXPECT_EQ(location(padded("https://ａ.b/", Target::max_size + 2)).size(), Target::max_size);
  expect_refused("at most 16 KiB",
                 {padded("https://a.b/", Target::max_size + 1), padded("a.b/", Target::max_size),
                  padded("https://a.b/é", Target::max_size), padded("https://a.b/", 1'000'000)});
}

TEST_F(Targets, HaveHostsNoLongerThanDnsAllows) {
  expect_unchanged({"https://" + std::string(253, 'a') + "./"});
  std::string accents;
  while (accents.size() < 2000) accents += "\u0301\u0316";
  expect_refused("longer than 253 characters",
                 {"https://" + std::string(254, 'a'), "https://a" + accents,
                  "https://[" + std::string(9000, ':') + "]"});
}

TEST_F(Targets, HaveOneHostForEverySpelling) {
  for (const char* url : {"https://EVIL.example", "https://%65vil.example:81/", "evil.example./",
                          "https://evil.example\\.good.example", "https://ⓔvil｡example",
                          "exampleapp://%45vil.example/"}) {
    EXPECT_EQ(host(url), "evil.example") << url;
  }
  for (const char* url :
       {"http://127.0.0.1.", "http://127.1", "http://127.1..", "http://2130706433",
        "http://0X7F.0x.1", "http://0177.0.0.01", "http://１２７.%31", "http://[::FFFF:7f00:1]",
        "http://[::ffff:127.0.0.1]"}) {
    EXPECT_EQ(host(url), "127.0.0.1") << url;
  }
  EXPECT_EQ(host("http://[2001:0DB8:0:0:1:0:0:1]:81"), "[2001:db8::1:0:0:1]");
  EXPECT_EQ(host("http://[1::2:0:0:0:3]"), "[1:0:0:2::3]");
  EXPECT_EQ(host("http://[1:2:3::5:6:7:8]"), "[1:2:3:0:5:6:7:8]");
  EXPECT_EQ(host("http://[0::0]"), "[::]");
  EXPECT_EQ(host("mailto:desk@example.com"), "");
}

TEST_F(Targets, ShareTheirFormOfAHostWithBans) {
  const auto banned = [&](const char* input) { return testing::must(parser.parse_host(input)); };
  EXPECT_EQ(banned(" Bücher.Example. "), host("https://xn--bcher-kva.example/"));
  EXPECT_EQ(banned("0x7f.1"), "127.0.0.1");
  EXPECT_EQ(banned("0:0::1"), "[::1]");
  EXPECT_EQ(banned("[::1]"), "[::1]");
  for (const char* input : {"", "https://a.b", "a.b/x", "a.b:80", "ana@a.b", "*.a.b", "a\nb"}) {
    EXPECT_TRUE(parser.parse_host(input).is(Fault::invalid)) << input;
  }
}

TEST_F(Targets, AreBelowABaseHoweverTheyAreSpelled) {
  for (const char* url : {"https://s.example/go/a/b?q#f", "http://S.example./go/a/b",
                          "http://%73.example:443\\go\\a\\b", "https://s.example:080/%67o/a/b",
                          "https://s.example/../x/%2E./go/./a/b"}) {
    EXPECT_EQ(below("https://s.example/go", url), "a/b") << url;
    EXPECT_EQ(below("https://s.example/go/", url), "a/b") << url;
  }
  EXPECT_EQ(below("http://127.0.0.1:8080", "http://127.1:8080/caf%C3%A9/x/.."), "caf%C3%A9/");
  EXPECT_EQ(below("https://s.example", "https://s.example"), "");
}

TEST_F(Targets, AreNotBelowABaseThatTheyOnlyResemble) {
  for (const char* url :
       {"https://s.example/gopher", "https://s.example/go/../a", "s.example?/go/a",
        "https://s.example:8443/go/a", "https://www.s.example/go/a", "ftp://s.example/go/a",
        "mailto:s.example/go/a"}) {
    EXPECT_EQ(below("https://s.example/go", url), "(elsewhere)") << url;
  }
}

TEST_F(Targets, AreRefusedOrSoundForAnyBytes) {
  EXPECT_TRUE(rc::check([&](const std::string& bytes) {
    for (const char* start : {"", "https://", "http://[", "https://a.b/", "exampleapp:"}) {
      assert_sound(start + bytes);
    }
  }));
}

TEST_F(Targets, AreRefusedOrSoundForAnyMixOfDelimiters) {
  const std::vector<std::string> pieces{"a",  "B.c", ".",    "/",     "\\",   ":",     "80", "@",
                                        "?",  "#",   "%",    "%2e",   " ",    "é",     "ß",  "❤",
                                        "。", "／",  "0x7f", "[::1]", "xn--", "\u00ad"};
  EXPECT_TRUE(rc::check([&] {
    for (const char* start : {"", "//", "http:", "https://", "exampleapp://", "mailto:"}) {
      assert_sound(start + testing::text_from(pieces, 6));
    }
  }));
}

TEST_F(Targets, KeepAnyPrintablePathQueryAndFragment) {
  EXPECT_TRUE(rc::check([&] {
    const auto url = "https://example.com/" +
                     *rc::gen::container<std::string>(rc::gen::inRange<char>('!', '\x7f'));
    RC_ASSERT(location(url) == url);
    RC_ASSERT(host(url) == "example.com");
  }));
}

}  // namespace
}  // namespace tinyhop::url
