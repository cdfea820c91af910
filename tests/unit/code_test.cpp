#include "domain/url/code.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "domain/url/near_spellings.hpp"
#include "domain/url/url_parts.hpp"
#include "infra/text/library_unicode.hpp"
#include "support/generators.hpp"
#include "support/rapidcheck.hpp"
#include "support/results.hpp"

namespace tinyhop::url {
namespace {

using ::testing::ElementsAre;

class Codes : public ::testing::Test {
 protected:
  using Inputs = std::initializer_list<std::string_view>;

  static std::string repeated(std::string_view piece, std::size_t times) {
    return ascii::join(std::vector(times, piece), "");
  }

  [[nodiscard]] std::string stored(std::string_view input) const {
    return testing::must(Code::parse(input, unicode)).text();
  }
  [[nodiscard]] std::vector<std::string> guesses(std::string_view typed) const {
    return near_spellings(typed, unicode);
  }

  void expect_unchanged(Inputs inputs) const {
    for (const auto input : inputs) EXPECT_EQ(stored(input), input);
  }

  void expect_refused(std::string_view reason, Inputs inputs) const {
    for (const auto input : inputs) {
      const auto result = Code::parse(input, unicode);
      EXPECT_TRUE(result.is(Fault::invalid)) << input;
      EXPECT_THAT(testing::message_of(result), ::testing::HasSubstr(reason)) << input;
    }
  }

  text::LibraryUnicode unicode;
};

TEST_F(Codes, TakeWordsOfAnyScript) {
  expect_unchanged({"a", "7", "Menu", "shop/tea", "v1.2_b-c", "a..b", "café", "меню", "菜单", "〇",
                    "메뉴", "हिन्दी", "เมนู", "תפריט", "٢٠٣٠", "نامه\u200cای", "ශ්\u200dරී",
                    "র\u200d্যাব", "葛\U000e0100"});
}

TEST_F(Codes, TakeEveryKindOfEmoji) {
  expect_unchanged({"🍕", "🍔", "i❤\ufe0fu", "👍🏽", "🇩🇪", "1\ufe0f\u20e3", "*\ufe0f\u20e3",
                    "👩🏽\u200d🚀", "🏳\ufe0f\u200d🌈", "ℹ\ufe0f", "\U0001fae9",
                    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"});
}

TEST_F(Codes, AreStoredComposed) {
  EXPECT_EQ(stored("cafe\u0301"), "caf\u00e9");
}

TEST_F(Codes, HaveOneToSixtyFourCharactersOnceComposed) {
  expect_unchanged({repeated("a", 64), repeated("🍕", 64)});
  EXPECT_EQ(stored(repeated("e\u0301", 64)), repeated("\u00e9", 64));
  expect_refused("at most 64 characters",
                 {repeated("a", 65), repeated("🍕", 65), repeated("\u0301", 100'000)});
  expect_refused("must not be empty", {""});
}

TEST_F(Codes, NameTheCharacterThatMayNotBeUsed) {
  expect_refused("must not contain '?'", {"sale?x=1"});
  expect_refused("must not contain '+'", {"menu+", "a+b"});
  expect_refused("must not contain '#'", {"#\ufe0f\u20e3"});
  expect_refused("must not contain a space", {"a b", " a"});
  expect_refused("must not contain U+000A", {"a\nb"});
  expect_refused("must not contain U+202E", {"a\u202eb\u202c"});
  expect_refused("must not contain", {"a%41", "a\\b", "a*", "<b>", "a:b", "a／b", "5€"});
  expect_refused("must be valid UTF-8", {"caf\xe9", "\xed\xa0\x80"});
}

TEST_F(Codes, HideNothingInvisible) {
  expect_refused("must not contain U+",
                 {"\u200b", "\u200d", "\ufe0f", "\u3164", "\u0301", "a-\u0301", "me\u200dnu",
                  "me\u200cnu", "菜\u200d单", "menu\ufe0f", "me\u00adnu", "me\u034fnu", "a\u200f",
                  "🍕\u200d", "🍕\ufe0f\ufe0f", "🍕\U000e0067\U000e007f", "🏴\U000e0067"});
}

TEST_F(Codes, HaveSeparatorsOnlyWhereABrowserKeepsThem) {
  expect_refused("must not start or end",
                 {"-a", "a-", "_a", "a_", ".a", "a.", "/a", "a/", "..", "a/.."});
  expect_refused("must not contain '/", {"a//b", "a/./b", "a/../b"});
}

TEST_F(Codes, CannotShadowTheServicesOwnRoutes) {
  expect_refused("reserved name",
                 {"api", "API", "api/x", "_/x", "shorten", "Stats/a", "healthz", "readyz",
                  "robots.txt", "favicon.ico", "yourls-api.php", ".well-known/x"});
  expect_unchanged({"apiary", "x/api", "stats.csv"});
}

TEST_F(Codes, AreLookedUpOnlyIfPlausible) {
  for (const char* typed : {"a", "Menu).", "🍕", "cafe\u0301"}) EXPECT_TRUE(could_be_code(typed));
  for (const char* typed : {"", "a\nb", "a\u0085", "caf\xe9"}) EXPECT_FALSE(could_be_code(typed));
  EXPECT_TRUE(could_be_code(repeated("\u1112\u1161\u11ab", 64) + "."));
  EXPECT_FALSE(could_be_code(repeated("a", 257)));
}

TEST_F(Codes, AreGuessedFromWhatWasTypedBestFirst) {
  EXPECT_THAT(guesses("menu"), ElementsAre("./menu"));
  EXPECT_THAT(guesses("..."), ElementsAre("./..."));
  for (const char* typed : {"Menu", "menu/", "menu.", "menu/).", "menu。", "menu”,", "menu ",
                            "menu.\u00a0", "\u200bmenu", "menu**"}) {
    EXPECT_EQ(guesses(typed).front(), "menu") << typed;
  }
  EXPECT_THAT(guesses("Shop/Tea!"),
              ElementsAre("Shop/Tea", "shop/tea!", "shop/tea", "./shop/tea!", "./shop/tea"));
  EXPECT_THAT(guesses("CAFE\u0301."),
              ElementsAre("CAFÉ.", "CAFÉ", "café.", "café", "./café.", "./café"));
  EXPECT_THAT(guesses("J\u030c"), ElementsAre("\u01f0", "./\u01f0"));
}

TEST_F(Codes, OnceAcceptedAreStableAndReachable) {
  const std::vector<std::string> pieces{"a",  "B",   "7", "é", "É", "菜",     "ب",      "🍕",
                                        "🏽", "api", "/", ".", "-", "\u0301", "\u200d", "\ufe0f"};
  EXPECT_TRUE(rc::check([&] {
    const auto code = Code::parse(testing::text_from(pieces, 6), unicode);
    RC_PRE(static_cast<bool>(code));
    const std::string& text = code->text();
    RC_ASSERT(stored(text) == text);
    RC_ASSERT(could_be_code(text));
    RC_ASSERT(guesses(text + ".").front() == text);
    RC_ASSERT(ascii::join(UrlParts::of("https://s.example/" + text).segments(), "/") == text);
  }));
}

TEST_F(Codes, SurviveAnyBytes) {
  EXPECT_TRUE(rc::check([&](const std::string& bytes) {
    const auto code = Code::parse(bytes, unicode);
    RC_ASSERT((code ? could_be_code(bytes) : code.is(Fault::invalid)));
    if (could_be_code(bytes)) RC_ASSERT(!std::ranges::contains(guesses(bytes), bytes));
  }));
}

}  // namespace
}  // namespace tinyhop::url
