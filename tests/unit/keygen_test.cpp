#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "domain/keygen/counting_generator.hpp"
#include "domain/keygen/hash_generator.hpp"
#include "domain/keygen/random_generator.hpp"
#include "infra/crypto/sodium.hpp"
#include "support/fakes.hpp"
#include "support/results.hpp"

namespace tinyhop::keygen {
namespace {

using testing::must;

class MemoryCounter final : public CounterRepo {
 public:
  Result<std::int64_t> claim(std::string_view /*name*/, std::int64_t count) override {
    return next_.fetch_add(count);
  }

 private:
  std::atomic<std::int64_t> next_ = 1;
};

struct GivenLinkCount final : LinkCountRepo {
  Result<std::int64_t> estimate() override {
    ++calls;
    return count;
  }

  std::int64_t count = 0;
  int calls = 0;
};

class Generators : public ::testing::Test {
 protected:
  std::string propose(KeyGenerator& generator, int attempt = 0) const {
    return must(generator.next(target, attempt)).text();
  }

  // Asks as the creation of a link does. Empty if every attempt is turned down.
  std::string first_accepted(KeyGenerator& generator, auto accept) const {
    for (int attempt = 0; attempt < KeyGenerator::max_attempts; ++attempt) {
      if (std::string code = propose(generator, attempt); accept(code)) return code;
    }
    return {};
  }

  std::set<std::string> make_links(KeyGenerator& generator, int count) const {
    std::set<std::string> taken;
    for (int made = 0; made < count; ++made) {
      first_accepted(generator, [&](const std::string& code) { return taken.insert(code).second; });
    }
    return taken;
  }

  url::Target target = url::Target::trusted("https://example.org/");
  crypto::SodiumHasher hasher;
  testing::SeededRandom random;
  testing::FakeClock clock;
  MemoryCounter counter;
  GivenLinkCount links;
};

TEST_F(Generators, AscendingUsesUpEachLengthBeforeTheNext) {
  const Ascending numbering(1);
  EXPECT_EQ(numbering.code(0), "0");
  EXPECT_EQ(numbering.code(61), "z");
  EXPECT_EQ(numbering.code(62), "00");
  EXPECT_EQ(numbering.code(62 + 3843), "zz");
  EXPECT_EQ(numbering.code(62 + 3844), "000");
}

TEST_F(Generators, AscendingHandlesLengthsWithMoreCodesThanThereAreNumbers) {
  EXPECT_EQ(Ascending(32).code(62), std::string(30, '0') + "10");
  EXPECT_EQ(Ascending(11).code(std::numeric_limits<std::int64_t>::max() - 1), "AzL8n0Y58m6");
}

// As many different codes of a length as there are such codes means that each occurs once.
TEST_F(Generators, FeistelIsABijectionOnEveryCodeOfOneTwoAndThreeCharacters) {
  const Feistel numbering(1, hasher, "a key of some length");
  std::int64_t number = 0;
  for (std::size_t length = 1, count = 62; length <= 3; ++length, count *= 62) {
    std::vector<bool> seen(count);
    for (const auto end = number + std::ssize(seen); number < end; ++number) {
      const std::string code = numbering.code(number);
      ASSERT_EQ(code.size(), length);
      std::size_t index = 0;
      for (const char digit : code) index = index * 62 + base62_digits.find(digit);
      ASSERT_FALSE(seen.at(index)) << code;
      seen[index] = true;
    }
  }
}

TEST_F(Generators, FeistelOrderDependsOnTheKeyAlone) {
  EXPECT_EQ(Feistel(7, hasher, "one").code(1), "2rceb8W");
  EXPECT_NE(Feistel(7, hasher, "one").code(1), Feistel(7, hasher, "two").code(1));
}

TEST_F(Generators, FeistelScattersConsecutiveNumbersOverEveryPosition) {
  const Feistel numbering(32, hasher, "key");
  std::array<std::set<char>, 32> digits;
  for (int number = 0; number < 200; ++number) {
    const std::string code = numbering.code(number);
    for (std::size_t at = 0; at < digits.size(); ++at) digits[at].insert(code.at(at));
  }
  EXPECT_THAT(digits, ::testing::Each(::testing::SizeIs(::testing::Gt(50U))));
}

TEST_F(Generators, CounterGetsPastAHundredMillionImportedCodesWithinOneLink) {
  const Ascending numbering(7);
  CountingGenerator generator(counter, "codes", numbering);
  const std::string last_imported = numbering.code(100'000'000);
  const std::string code =
      first_accepted(generator, [&](const std::string& drawn) { return drawn > last_imported; });
  EXPECT_GT(code, last_imported);
  EXPECT_LT(code, numbering.code(200'000'000));
  EXPECT_GT(propose(generator), code);
}

TEST_F(Generators, InstancesOnOneCounterNeverProposeTheSameCode) {
  const Ascending numbering(1);
  CountingGenerator one(counter, "codes", numbering);
  CountingGenerator two(counter, "codes", numbering);
  std::array<std::vector<std::string>, 4> drawn;
  testing::in_parallel(4, [&](int thread) {
    for (int count = 0; count < 2000; ++count) {
      drawn.at(thread).push_back(propose(thread % 2 == 0 ? one : two, count % 12));
    }
  });
  std::set<std::string> all;
  for (const auto& codes : drawn) all.insert(codes.begin(), codes.end());
  EXPECT_EQ(all.size(), 8000U);
}

TEST_F(Generators, RandomCodesLengthenWhenCrowdedAndStayLonger) {
  FastRandom fast(1);
  for (Random* source : std::array<Random*, 2>{&random, &fast}) {
    RandomGenerator generator(*source, 1);
    EXPECT_EQ(make_links(generator, 5000).size(), 5000U);
    EXPECT_EQ(propose(generator).size(), 3U);
  }
}

TEST_F(Generators, ABatchThatCollidesAllOverAddsOneCharacter) {
  RandomGenerator generator(random, 2);
  for (int attempt = 0; attempt <= 5; ++attempt) {
    for (int link = 0; link < 100; ++link) propose(generator, attempt);
  }
  EXPECT_EQ(propose(generator).size(), 3U);
}

TEST_F(Generators, OccasionalCollisionsLeaveTheLengthAlone) {
  RandomGenerator generator(random, 7);
  for (int count = 0; count < 100; ++count) EXPECT_EQ(propose(generator, count % 5).size(), 7U);
}

TEST_F(Generators, HashGainsACharacterForEachTenfoldOfLinksPastTenThousand) {
  HashGenerator generator(links, hasher, random, clock);
  const std::vector<std::pair<std::int64_t, std::size_t>> lengths{
      {0, 5}, {99'999, 5}, {100'000, 6}, {1'000'000, 7}, {1'000'000'000, 10}};
  for (const auto& [count, length] : lengths) {
    links.count = count;
    clock.advance(std::chrono::seconds(1));
    EXPECT_EQ(propose(generator).size(), length) << count;
  }
}

TEST_F(Generators, HashTriesALengthFiveTimes) {
  HashGenerator generator(links, hasher, random, clock);
  EXPECT_EQ(propose(generator, 4).size(), 5U);
  EXPECT_EQ(propose(generator, 5).size(), 6U);
}

TEST_F(Generators, HashSaltsOneTargetAtOneInstantAndCountsLinksOnce) {
  HashGenerator generator(links, hasher, random, clock);
  EXPECT_NE(propose(generator), propose(generator));
  EXPECT_EQ(links.calls, 1);
}

}  // namespace
}  // namespace tinyhop::keygen
