#include "domain/redirect/decide.hpp"

#include <gmock/gmock.h>

#include <map>

#include "domain/base/overloaded.hpp"
#include "domain/link/fields/packed_options.hpp"
#include "domain/redirect/query.hpp"
#include "infra/redis/entry_record.hpp"
#include "support/allocations.hpp"
#include "support/generators.hpp"
#include "support/link_options.hpp"
#include "support/rapidcheck.hpp"

namespace tinyhop::redirect {
namespace {

using link::Options;
using link::State;
using testing::at_ms;
using testing::every_option;
using testing::page_at;

Entry entry_with(const Options& options, State state = State::live) {
  return {.link = LinkId{1},
          .state = state,
          .expires_at = at_ms(100),
          .target = page_at("main"),
          .options = CompactOptions(options)};
}

Visitor meeting_every_condition() {
  return {.admission = Admission::granted,
          .query = "x=1&via=e+m%61il",
          .device = "tv",
          .system = "iOS",
          .accept_language = "DE-at,en;q=0.5",
          .country = "DE"};
}

// The status and the path of the redirect, or else what the visitor is told.
std::string outcome_of(const Entry& entry, const Visitor& visitor = {}, int now = 10) {
  const Overloaded spell{[](const Redirect& to) {
                           return std::to_string(to.status) + ' ' +
                                  std::string(to.location.substr(20));
                         },
                         [](const Challenge&) { return std::string("challenge"); },
                         [](Refusal refusal) { return error_of(refusal).detail; }};
  return std::visit(spell, decide(&entry, visitor, at_ms(now)));
}

TEST(Decide, SendsAnEndedLinkToItsFallbackButNeverAStoppedOne) {
  const Options options{.fallback = page_at("over"), .redirect_status = 301};
  EXPECT_EQ(outcome_of(entry_with(options), {}, 99), "301 main");
  EXPECT_EQ(outcome_of(entry_with(options), {}, 100), "302 over");
  EXPECT_EQ(outcome_of(entry_with({}), {}, 100), "this link has expired");
  EXPECT_EQ(outcome_of(entry_with(options, State::retired)), "this link has expired");
  EXPECT_EQ(outcome_of(entry_with(options, State::deleted), {}, 100), "this link was deleted");
  EXPECT_EQ(outcome_of(entry_with(options, State::blocked), {}, 100), "this link was disabled");
  Entry banned = entry_with(options);
  banned.restriction = url::Restriction::banned_host;
  EXPECT_EQ(outcome_of(banned, {}, 100), "this link was disabled");
}

TEST(Decide, TreatsALinkBeforeItsStartAsUnknown) {
  const Entry entry = entry_with({.starts_at = at_ms(11)});
  const url::Target not_found = page_at("404");
  EXPECT_EQ(outcome_of(entry), "there is no such link");
  EXPECT_EQ(outcome_of(entry, {.not_found_target = &not_found}), "302 404");
  EXPECT_EQ(outcome_of(entry, {.not_found_target = &not_found}, 11), "302 main");
  EXPECT_FALSE(
      std::get<Redirect>(decide(nullptr, {.not_found_target = &not_found}, {})).is_click());
}

TEST(Decide, TellsAGuardedTargetOnlyToThoseWhoWereLetThrough) {
  for (const Options& guard : {Options{.max_visits = 1}, Options{.confirm = true},
                               Options{.password = every_option().password}}) {
    EXPECT_EQ(outcome_of(entry_with(guard)), "challenge");
    EXPECT_EQ(outcome_of(entry_with(guard), {.admission = Admission::granted}), "302 main");
  }
  const Visitor late{.admission = Admission::used_up};
  EXPECT_EQ(outcome_of(entry_with({.max_visits = 1}), late), "this link has been used up");
  EXPECT_EQ(outcome_of(entry_with(every_option()), late), "302 over");
}

TEST(Decide, PassesAPostOnOnlyThroughAnOpenLinkThatKeepsMethods) {
  const Visitor posting{.is_posting = true, .admission = Admission::granted};
  EXPECT_EQ(outcome_of(entry_with({}), posting), "303 main");
  EXPECT_EQ(outcome_of(entry_with({.redirect_status = 307}), posting), "307 main");
  EXPECT_EQ(outcome_of(entry_with({.redirect_status = 307, .confirm = true}), posting), "303 main");
}

TEST(Decide, NeverOpensALinkWhoseOptionsCannotBeRead) {
  const Options unreadable{.unreadable = "?"};
  EXPECT_THAT(outcome_of(entry_with(unreadable), meeting_every_condition()),
              ::testing::HasSubstr("damaged"));
  EXPECT_EQ(outcome_of(entry_with(unreadable, State::deleted)), "this link was deleted");
}

RC_GTEST_PROP(Decide, GivesAWholeLocationHoweverTheOptionsAreDamaged, (char byte)) {
  std::string bytes = link::pack_options(every_option());
  bytes[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()))] = byte;
  const Entry entry = entry_with(link::unpack_options(bytes));
  const Decision decision = decide(&entry, meeting_every_condition(), at_ms(10));
  if (const auto* to = std::get_if<Redirect>(&decision)) {
    RC_ASSERT(!to->location.empty() && to->status / 100 == 3);
  }
}

TEST(Decide, TakesARuleOnlyIfEveryConditionHolds) {
  const Entry entry = entry_with(every_option());
  const auto matches_with = [&](auto Visitor::* member, auto value, int now = 10) {
    Visitor visitor = meeting_every_condition();
    visitor.*member = value;
    return std::get<Redirect>(decide(&entry, visitor, at_ms(now))).variant == "all";
  };
  EXPECT_TRUE(matches_with(&Visitor::accept_language, "pt-BR", 19));
  for (const int outside : {9, 20}) EXPECT_FALSE(matches_with(&Visitor::device, "tv", outside));
  for (const char* other : {"", "pt", "pt-PT", "del", "en,de"}) {
    EXPECT_FALSE(matches_with(&Visitor::accept_language, other)) << other;
  }
  for (const char* other : {"", "via", "via=e", "xvia=e+mail"}) {
    EXPECT_FALSE(matches_with(&Visitor::query, other)) << other;
  }
  EXPECT_FALSE(matches_with(&Visitor::device, "desktop"));
  EXPECT_FALSE(matches_with(&Visitor::system, ""));
  EXPECT_FALSE(matches_with(&Visitor::country, "AT"));
}

TEST(Decide, AllocatesNothing) {
  const Entry entry = entry_with(every_option());
  const auto choose = [&] { return decide(&entry, meeting_every_condition(), at_ms(10)); };
  choose();
  const auto before = testing::allocations_on_this_thread();
  const Decision chosen = choose();
  EXPECT_EQ(testing::allocations_on_this_thread(), before);
  EXPECT_EQ(std::get<Redirect>(chosen).location, "https://example.com/all?x=1&via=e+m%61il");
}

TEST(Decide, DividesTheLotsExactlyByWeight) {
  const Entry entry = entry_with(every_option());
  std::map<std::string_view, int> shares;
  for (std::uint32_t step = 0; step < 256; ++step) {
    const Visitor visitor{.admission = Admission::granted, .lot = step << 24 | 0xffffff};
    ++shares[std::get<Redirect>(decide(&entry, visitor, at_ms(0))).variant];
  }
  EXPECT_EQ(shares, (std::map<std::string_view, int>{{"a", 192}, {"c", 64}}));
}

TEST(RedirectEntry, OfAPlainLinkHasOnlyANullPointerForItsOptions) {
  EXPECT_TRUE(entry_with({}).options.is_plain());
  EXPECT_EQ(sizeof(CompactOptions), sizeof(void*));
  EXPECT_LE(sizeof(Entry), 80U);
}

TEST(RedirectEntry, ComesBackFromRedisWholeOrNotAtAll) {
  const std::string record = redis::record_of(std::make_shared<Entry>(entry_with(every_option())));
  const auto with_later_field = [&](tagged::IfUnknown if_unknown) {
    std::string fields(Unpacker(std::string_view(record).substr(1)).text());
    tagged::put(fields, {99, if_unknown}, "later");
    std::string bytes = record.substr(0, 1);
    put_text(bytes, fields);
    return redis::entry_in(bytes);
  };
  const EntryPtr read = with_later_field(tagged::IfUnknown::keep).value();
  EXPECT_EQ(redis::record_of(read), record);
  EXPECT_EQ(read->options.unpack(), every_option());
  EXPECT_EQ(read->expires_at, at_ms(100));
  EXPECT_FALSE(with_later_field(tagged::IfUnknown::refuse));
  for (std::size_t size = 0; size < record.size(); ++size) {
    EXPECT_FALSE(redis::entry_in(record.substr(0, size))) << size;
  }
  EXPECT_EQ(redis::entry_in(redis::record_of(nullptr)).value(), nullptr);
}

std::string forwarded(std::string_view url, std::string_view query) {
  std::string location = "stale";
  forward_query(location, url, query);
  return location;
}

TEST(ForwardedQuery, GoesRawBetweenTheTargetsQueryAndFragment) {
  EXPECT_EQ(forwarded("x:/p", "id[]=1&s=a%2B+b"), "x:/p?id[]=1&s=a%2B+b");
  EXPECT_EQ(forwarded("x:/p?a=1#top", "a=2"), "x:/p?a=1&a=2#top");
  EXPECT_EQ(forwarded("x:/p#/view?a", "b"), "x:/p?b#/view?a");
  EXPECT_EQ(forwarded("x:/p?", "b"), "x:/p?b");
  EXPECT_EQ(forwarded("x:/p?a&", "qr&b&qr=1"), "x:/p?a&b&qr=1");
  EXPECT_EQ(forwarded("x:/p", "qr"), "x:/p");
  EXPECT_EQ(forwarded("x:/p", "a=é#b"), "x:/p?a=%C3%A9%23b");
}

RC_GTEST_PROP(ForwardedQuery, LeavesTheRestOfTheTargetAndIsPrintable, ()) {
  const std::string query = testing::text_from({"a", "=", "&", "#", "%", "\r\n", "é", " "}, 9);
  const std::string location = forwarded("https://example.com?t#top", query);
  RC_ASSERT(location.starts_with("https://example.com?t"));
  RC_ASSERT(location.substr(location.find('#')) == "#top");
  RC_ASSERT(std::ranges::all_of(location, [](char c) { return c > ' ' && c < '\x7f'; }));
}

}  // namespace
}  // namespace tinyhop::redirect
