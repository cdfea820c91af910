#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "domain/limit/local_ledger.hpp"
#include "domain/limit/policy.hpp"
#include "support/fakes.hpp"
#include "support/rapidcheck.hpp"
#include "support/results.hpp"

namespace tinyhop::limit {
namespace {

using ::testing::HasSubstr;
using testing::message_of;
using namespace std::chrono_literals;

IpAddress ipv4(std::uint32_t number) {
  IpAddress address{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}};
  for (int at = 15; at >= 12; --at, number >>= 8U) address.bytes.at(at) = number & 0xffU;
  return address;
}

IpAddress in_network(std::uint32_t network) {
  return ipv4(network << 8U);
}

IpAddress ipv6(std::uint8_t subnet, std::uint8_t host) {
  return {{0x20, 0x01, 0x0d, 0xb8, 0, 0, 0, subnet, host, 0, 0, 0, 0, 0, 0, host}};
}

int passes_of(int tries, auto attempt) {
  int passed = 0;
  for (int count = 0; count < tries; ++count) passed += attempt() ? 1 : 0;
  return passed;
}

class RateLimits : public ::testing::Test {
 protected:
  Policy policy(std::size_t budget = LocalLedger::default_budget) {
    return {rates, std::make_unique<LocalLedger>(clock, budget)};
  }

  testing::FakeClock clock;
  Rates rates{.anonymous_creations_per_hour = 10,
              .lookups_per_minute = 10,
              .reports_per_hour = 2,
              .failed_sign_ins_per_hour = 5,
              .key_requests_per_second = 10,
              .key_burst = 1000,
              .global_creations_per_minute = 100};
  Requester visitor{Caller(ipv4(1))};
  Requester user{Caller(AccountId{1}), 7};
};

TEST_F(RateLimits, OfAHundredSimultaneousRequestsAgainstTenExactlyTenPass) {
  Policy limits = policy();
  std::atomic<int> passed = 0;
  testing::in_parallel(100, [&](int) { passed += limits.creation(visitor, 1) ? 1 : 0; });
  EXPECT_EQ(passed, 10);
}

TEST_F(RateLimits, TheWindowAgreesWithAListOfEverythingAdmitted) {
  EXPECT_TRUE(rc::check([&] {
    const Allowance allowance{"test", Mechanism::sliding_window, 7, 1s};
    LocalLedger ledger(clock);
    std::vector<Tick> admitted;
    for (int step = 0; step < 60; ++step) {
      clock.advance(*rc::gen::element(0ms, 1ms, 250ms, 499ms, 500ms));
      const std::int64_t cost = *rc::gen::inRange(1, 5);
      std::erase_if(admitted, [&](Tick at) { return at + 1s <= clock.tick(); });
      const std::int64_t excess = std::ssize(admitted) + cost - 7;

      const std::array charges{Charge{allowance, "one", cost}};
      const auto refusal = ledger.spend(charges);
      RC_ASSERT(refusal.has_value() == (excess > 0));
      if (refusal) {
        RC_ASSERT(refusal->wait == admitted.at(excess - 1) + 1s - clock.tick());
      } else {
        admitted.insert(admitted.end(), cost, clock.tick());
      }
    }
  }));
}

TEST_F(RateLimits, ARefusalNamesTheAllowanceAndTheWait) {
  Policy limits = policy();
  ASSERT_TRUE(limits.creation(visitor, 8));
  clock.advance(10min + 1ms);
  const Error error = limits.creation(visitor, 3).error();
  EXPECT_EQ(error.fault, Fault::rate_limited);
  EXPECT_EQ(error.retry_after, 50min);
  EXPECT_THAT(error.quota,
              ::testing::Optional(::testing::FieldsAre("anonymous-creations", 10, 2, 1h)));
}

TEST_F(RateLimits, SettingTheCalendarFreesNobody) {
  Policy limits = policy();
  ASSERT_TRUE(limits.creation(visitor, 10));
  clock.set(clock.now() + 24h);
  EXPECT_FALSE(limits.creation(visitor, 1));
}

TEST_F(RateLimits, AnIpv6SubnetIsOneClient) {
  Policy limits = policy();
  EXPECT_TRUE(limits.report(ipv6(1, 1)));
  EXPECT_TRUE(limits.report(ipv6(1, 2)));
  EXPECT_FALSE(limits.report(ipv6(1, 3)));
  EXPECT_TRUE(limits.report(ipv6(2, 3)));
  EXPECT_TRUE(limits.lookup(ipv6(1, 3)));
}

TEST_F(RateLimits, AKeyHasItsBurstAndThenItsRate) {
  Policy limits = policy();
  const auto request = [&] { return limits.request(user); };
  EXPECT_EQ(passes_of(1100, request), 1000);
  EXPECT_TRUE(limits.request({user.caller, 8}));
  EXPECT_TRUE(limits.request({Caller(AccountId{7})}));
  clock.advance(99ms);
  EXPECT_EQ(request().error().retry_after, 1s);
  clock.advance(401ms);
  EXPECT_EQ(passes_of(20, request), 5);
  clock.advance(24h);
  EXPECT_EQ(passes_of(1100, request), 1000);
}

TEST_F(RateLimits, ABatchCostsItsSize) {
  Policy limits = policy();
  ASSERT_TRUE(limits.request(user));
  ASSERT_TRUE(limits.creation(user, 60));
  EXPECT_EQ(passes_of(1000, [&] { return limits.request(user); }), 940);
  EXPECT_EQ(limits.creation(user, 16).error().retry_after, 2s);
}

TEST_F(RateLimits, ACostBeyondTheWholeAllowanceSaysSo) {
  rates.key_burst = 20;
  Policy limits = policy();
  EXPECT_THAT(message_of(limits.creation(visitor, 11)), HasSubstr("send smaller batches"));
  ASSERT_TRUE(limits.request(user));
  EXPECT_THAT(message_of(limits.creation(user, 21)), HasSubstr("send smaller batches"));
  EXPECT_TRUE(limits.creation(user, 20));
}

TEST_F(RateLimits, ARefusalByOneLimitSpendsNothingOfTheOther) {
  Policy limits = policy();
  ASSERT_TRUE(limits.creation(visitor, 10));
  EXPECT_EQ(passes_of(50, [&] { return limits.creation(visitor, 1); }), 0);
  ASSERT_TRUE(limits.creation(user, 70));
  ASSERT_TRUE(limits.creation({Caller(AccountId{2})}, 15));

  const Requester latecomer{Caller(ipv4(2))};
  EXPECT_THAT(message_of(limits.creation(latecomer, 10)), HasSubstr("global-creations"));
  clock.advance(1min);
  EXPECT_TRUE(limits.creation(latecomer, 10));
}

TEST_F(RateLimits, TheGlobalLimitFollowsSteadyUseUpAndBackToItsFloor) {
  Policy limits = policy();
  const auto create = [&] { return limits.creation(user, 1); };
  for (int minute = 0; minute < 60; ++minute) {
    ASSERT_TRUE(limits.creation(user, 75));
    clock.advance(1min);
  }
  EXPECT_EQ(passes_of(500, create), share_of(150));
  clock.advance(61min);
  EXPECT_EQ(passes_of(500, create), share_of(100));
}

TEST_F(RateLimits, WhoeverMakesMostLinksIsRefusedWhileOthersStillHaveSome) {
  Policy limits = policy();
  const Requester other{Caller(AccountId{2})};
  EXPECT_EQ(passes_of(500, [&] { return limits.creation(user, 1); }), 80);
  EXPECT_THAT(message_of(limits.creation({user.caller, 8}, 1)), HasSubstr("creation-share"));
  EXPECT_THAT(message_of(limits.creation(other, 17)), HasSubstr("try again in 60 s"));
  EXPECT_TRUE(limits.creation(other, 16));
  EXPECT_TRUE(limits.creation(visitor, 3));
}

TEST_F(RateLimits, CallersWhoAllWantMoreComeToEqualShares) {
  rates.global_creations_per_minute = 1000;
  Policy limits = policy();
  std::array<int, 2> made{};
  ASSERT_TRUE(limits.creation(user, 800));
  for (int tick = 0; tick < 6000; ++tick) {
    clock.advance(50ms);
    for (int caller = 0; caller < 2; ++caller) {
      made.at(caller) += limits.creation({Caller(AccountId{caller + 1})}, 1) && tick >= 4800;
    }
  }
  EXPECT_NEAR(made[0], made[1], 50);
  EXPECT_TRUE(limits.creation(visitor, 10));
}

TEST_F(RateLimits, WhatMakesNoLinkCostsOnlyItsSender) {
  Policy limits = policy();
  for (int batch = 0; batch < 20; ++batch) {
    ASSERT_TRUE(limits.creation(user, 51));
    limits.links_not_made(user.caller, 51);
  }
  EXPECT_FALSE(limits.request(user));
  EXPECT_TRUE(limits.creation({Caller(AccountId{2})}, 80));
}

TEST_F(RateLimits, ALargeRequestCostsItsSizeOrItsLinksWhicheverIsMore) {
  Policy limits = policy();
  const Requester large{user.caller, user.key_id, 49 * bytes_per_unit};
  for (const int links : {10, 60}) {
    ASSERT_TRUE(limits.request(large));
    ASSERT_TRUE(limits.creation(large, links));
  }
  EXPECT_EQ(passes_of(1000, [&] { return limits.request(user); }), 1000 - 50 - 60);
  EXPECT_TRUE(limits.request({user.caller, 8, 5000 * bytes_per_unit}));
}

TEST_F(RateLimits, ASuccessfulSignInCostsNothingAndForgivesNothing) {
  Policy limits = policy();
  int guesses = 0;
  for (int round = 0; round < 20 && limits.sign_in(ipv4(1), "own"); ++round) {
    limits.sign_in_succeeded(ipv4(1), "own");
    guesses += limits.sign_in(ipv4(1), "other" + std::to_string(round)) ? 1 : 0;
  }
  EXPECT_EQ(guesses, 5);
}

TEST_F(RateLimits, GuessesAtOneNameFromManyAddressesAreLimitedInAnyLetterCase) {
  Policy limits = policy();
  std::uint32_t host = 0;
  const auto guess = [&] {
    ++host;
    return limits.sign_in(ipv4(host), host % 2 == 0 ? "ana" : "ANA");
  };
  EXPECT_EQ(passes_of(200, guess), 3 * 5 + 3);
  EXPECT_TRUE(limits.sign_in(ipv4(1), "bo"));
}

TEST_F(RateLimits, GuessersDoNotLockAUserOutFromOtherNetworks) {
  Policy limits = policy();
  for (std::uint32_t network = 1; network <= 100; ++network) {
    passes_of(10, [&] { return limits.sign_in(in_network(network), "ana"); });
  }
  for (int count = 0; count < 10; ++count) {
    ASSERT_TRUE(limits.sign_in(in_network(101), "ana"));
    limits.sign_in_succeeded(in_network(101), "ana");
  }
}

TEST_F(RateLimits, RedirectsAreLimitedOnlyWhereThatIsSwitchedOn) {
  const auto passes = [&](std::size_t per_address, std::size_t global) {
    rates.redirects_per_address_per_minute = per_address;
    rates.global_redirects_per_second = global;
    Policy limits = policy();
    return passes_of(50, [&] { return limits.redirect(ipv4(1)); }) +
           passes_of(50, [&] { return limits.redirect(ipv4(2)); });
  };
  EXPECT_EQ(passes(0, 0), 100);
  EXPECT_EQ(passes(4, 0), 8);
  EXPECT_EQ(passes(0, 30), 30);
  EXPECT_EQ(passes(4, 6), 6);
}

TEST_F(RateLimits, AFloodOfNewAddressesFreesNoOffenderAndLeavesNewOnesCounted) {
  Policy limits = policy(10'000);
  ASSERT_EQ(passes_of(20, [&] { return limits.lookup(ipv4(0)); }), 10);
  std::uint32_t host = 0;
  EXPECT_EQ(passes_of(5000, [&] { return limits.lookup(ipv4(++host)); }), 5000);
  EXPECT_FALSE(limits.lookup(ipv4(0)));
  EXPECT_EQ(passes_of(20, [&] { return limits.lookup(ipv4(9999)); }), 10);
}

TEST_F(RateLimits, ABookFullOfOffendersRefusesNewcomersUntilTheyAgeOut) {
  rates.lookups_per_minute = 1;
  Policy limits = policy(10'000);
  std::uint32_t host = 0;
  EXPECT_LT(passes_of(1000, [&] { return limits.lookup(ipv4(++host)); }), 100);
  EXPECT_FALSE(limits.lookup(ipv4(1)));
  clock.advance(1min);
  EXPECT_TRUE(limits.lookup(ipv4(9999)));
}

TEST_F(RateLimits, ABookStaysWithinItsBudget) {
  const Allowance allowance{"test", Mechanism::sliding_window, 1000, 1h};
  MeterBook book(50'000);
  for (int step = 0; step < 20'000; ++step) {
    clock.advance(1ms);
    const Charge charge{allowance, std::to_string(step / (step < 10'000 ? 1 : 50))};
    book.open(charge, clock.tick())->spend(1);
    book.note_change(charge.subject);
    ASSERT_LT(book.footprint(), 52'000U);
  }
}

}  // namespace
}  // namespace tinyhop::limit
