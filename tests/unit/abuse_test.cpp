#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "domain/abuse/ban_filter.hpp"
#include "domain/abuse/blocklist.hpp"
#include "infra/text/library_unicode.hpp"
#include "support/results.hpp"

namespace tinyhop::abuse {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::must;
using ::testing::StartsWith;
using url::Restriction;

class BlocklistReading : public ::testing::Test {
 protected:
  // The hosts, and for a refused line its number and the reason.
  std::vector<std::string> read(const std::string& text) {
    std::istringstream stream(text);
    Blocklist list(stream, targets);
    std::vector<std::string> found;
    while (const auto line = must(list.next())) {
      if (line->hosts) {
        found.insert(found.end(), line->hosts->begin(), line->hosts->end());
      } else {
        found.push_back(std::to_string(line->number) + ": " + line->hosts.error().detail);
      }
    }
    return found;
  }

  text::LibraryUnicode unicode;
  url::TargetParser targets{unicode, {"https"}};
};

TEST_F(BlocklistReading, TakesAHostInEachOfTheUsualForms) {
  for (const char* line :
       {"bad.example", "  BAD.example.\t", "\ufeffbad.example\r\n", "bad.example # phishing",
        "bad.example ; listed 2026", "0.0.0.0 bad.example", "127.0.0.1\tbad.example  # ads",
        ":: bad.example", "*.bad.example", ".bad.example", "||bad.example^", "\"bad.example\"",
        "https://bad.example:8443/a?b#c"}) {
    EXPECT_THAT(read(line), ElementsAre("bad.example")) << line;
  }
  EXPECT_THAT(read("0.0.0.0 a.example b.example"), ElementsAre("a.example", "b.example"));
  EXPECT_THAT(read("bücher.example\n192.0.2.1\n2001:db8::1"),
              ElementsAre("xn--bcher-kva.example", "192.0.2.1", "[2001:db8::1]"));
}

TEST_F(BlocklistReading, PassesOverCommentsAndTheMachinesOwnNames) {
  EXPECT_THAT(read("[Adblock Plus 2.0]\n! title\n# caf\xe9\n\n// note\n127.0.0.1 localhost\n"
                   "::1 ip6-localhost ip6-loopback\n255.255.255.255 broadcasthost\n"
                   "fe80::1%lo0 localhost\n0.0.0.0 0.0.0.0\n"),
              ElementsAre());
}

TEST_F(BlocklistReading, RefusesWhatMayNotMeanAWholeHost) {
  for (const char* line :
       {"good.example##.advert", "@@||good.example^", "||good.example^$third-party",
        "||good.example/ads^", "good.example/page", "192.0.2.7 intranet.example", "domain", "com",
        "2027", "1,good.example", "ads*.good.example", "192.0.2.0/24", "My list of hosts",
        "http://good.example@bad.example/"}) {
    EXPECT_THAT(read(line), ElementsAre(StartsWith("1: "))) << line;
  }
}

TEST_F(BlocklistReading, NumbersBadLinesWhateverEndsThemAndGoesOn) {
  EXPECT_THAT(read("a.example\r\n\rb,c\n" + std::string(100'000, 'x') + "\n\x1b[2J.x\nd.example"),
              ElementsAre("a.example", StartsWith("3: 'b,c' has a ','"), StartsWith("4: is longer"),
                          "5: is not plain UTF-8 text", "d.example"));
}

TEST_F(BlocklistReading, NamesUtf16) {
  std::istringstream stream("\xff\xfe");
  EXPECT_THAT(testing::message_of(Blocklist(stream, targets).next()), HasSubstr("UTF-16"));
}

struct MemoryRestrictionRepo final : RestrictionRepo {
  Result<HostSet> banned_hosts() override {
    TRY(health);
    ++full_reads;
    HostSet hosts;
    for (const std::string& host : banned) hosts.append(host);
    hosts.seal();
    return hosts;
  }

  Result<bool> is_banned(std::string_view host) override {
    TRY(health);
    return banned.contains(std::string(host));
  }

  Result<std::vector<AccountId>> suspended_accounts() override {
    TRY(health);
    return suspended;
  }

  Result<void> health;
  std::set<std::string> banned;
  std::vector<AccountId> suspended;
  int full_reads = 0;
};

class BanFiltering : public BlocklistReading {
 protected:
  static Restriction restriction_of(const BanFilter& filter, const char* url,
                                    AccountId owner = {}) {
    return filter.check(owner, url::Target::trusted(url));
  }

  void announce(Change change) { filter.on_changes({&change, 1}); }

  MemoryRestrictionRepo repo;
  BanFilter filter{repo, targets, {}};
};

TEST_F(BanFiltering, ABanCoversSubdomainsAndEverySpellingButNoLookalike) {
  repo.banned = {"bad.example", "192.0.2.1"};
  must(filter.reload());
  for (const char* url :
       {"https://bad.example", "https://a.b.BAD.example.:8/x", "https://%62ad.example/",
        "https://bad.example\\good.example/", "https://a..bad.example/", "http://0xc0000201/"}) {
    EXPECT_EQ(restriction_of(filter, url), Restriction::banned_host) << url;
  }
  for (const char* url : {"https://notbad.example/", "https://bad.example.org/",
                          "https://good.example/bad.example", "http://192.0.2.10/"}) {
    EXPECT_EQ(restriction_of(filter, url), Restriction::none) << url;
  }
}

TEST_F(BanFiltering, OneBanIsFollowedWithoutReadingThemAll) {
  must(filter.reload());
  repo.banned = {"bad.example"};
  announce({Change::Topic::ban, "bad.example"});
  announce({Change::Topic::ban, "bad.example"});
  EXPECT_EQ(restriction_of(filter, "https://bad.example/"), Restriction::banned_host);
  repo.banned = {};
  announce({Change::Topic::ban, "bad.example"});
  announce({Change::Topic::link, "code"});
  EXPECT_EQ(restriction_of(filter, "https://bad.example/"), Restriction::none);
  EXPECT_EQ(repo.full_reads, 1);
}

TEST_F(BanFiltering, ASuspensionBarsThatOwnerAlone) {
  must(filter.reload());
  repo.suspended = {AccountId{3}};
  announce({Change::Topic::suspension});
  EXPECT_EQ(restriction_of(filter, "https://good.example/", AccountId{3}),
            Restriction::suspended_owner);
  EXPECT_EQ(restriction_of(filter, "https://good.example/", AccountId{4}), Restriction::none);
}

TEST_F(BanFiltering, AGapInTheChangesHasEverythingReadAgain) {
  must(filter.reload());
  repo.banned = {"bad.example"};
  repo.suspended = {AccountId{3}};
  announce({Change::Topic::everything});
  EXPECT_EQ(restriction_of(filter, "https://bad.example/"), Restriction::banned_host);
  EXPECT_EQ(restriction_of(filter, "https://good.example/", AccountId{3}),
            Restriction::suspended_owner);
}

TEST_F(BanFiltering, AnAllowListAdmitsItsSubdomainsUnlessBanned) {
  HostSet allowed;
  allowed.insert("corp.example");
  repo.banned = {"old.corp.example"};
  BanFilter strict(repo, targets, allowed);
  must(strict.reload());
  EXPECT_EQ(restriction_of(strict, "https://wiki.corp.example/"), Restriction::none);
  EXPECT_EQ(restriction_of(strict, "https://old.corp.example/"), Restriction::banned_host);
  EXPECT_EQ(restriction_of(strict, "https://corp.example.org/"), Restriction::host_not_allowed);
  EXPECT_EQ(restriction_of(strict, "mailto:desk@corp.example"), Restriction::host_not_allowed);
}

TEST_F(BanFiltering, AnOutageKeepsTheKnownBansAndLeavesAReloadDue) {
  repo.banned = {"old.example"};
  must(filter.reload());
  repo.banned.insert("new.example");
  repo.health = Error{Fault::unavailable, "down"};
  announce({Change::Topic::ban, "new.example"});
  EXPECT_FALSE(filter.reload());
  EXPECT_TRUE(filter.is_stale());
  EXPECT_EQ(restriction_of(filter, "https://old.example/"), Restriction::banned_host);

  repo.health = {};
  must(filter.reload());
  EXPECT_FALSE(filter.is_stale());
  EXPECT_EQ(restriction_of(filter, "https://new.example/"), Restriction::banned_host);
}

}  // namespace
}  // namespace tinyhop::abuse
