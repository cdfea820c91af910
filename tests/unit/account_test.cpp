#include "domain/account/account.hpp"

#include <gmock/gmock.h>

#include "domain/account/credentials/actor_cache.hpp"
#include "domain/account/credentials/manage_tokens.hpp"
#include "infra/crypto/argon2.hpp"
#include "infra/crypto/jwt_signer.hpp"
#include "infra/crypto/sodium.hpp"
#include "support/fakes.hpp"
#include "support/results.hpp"

namespace tinyhop::account {
namespace {

using testing::must;
using ::testing::StartsWith;

TEST(AccountName, IsKeptInLowerCase) {
  EXPECT_EQ(must(Name::parse("Ana.B-c_9")).text(), "ana.b-c_9");
  EXPECT_EQ(must(Name::parse(" ana\n")).text(), "ana");
  EXPECT_TRUE(Name::parse("a"));
  EXPECT_TRUE(Name::parse(std::string(Name::max_length, 'a')));
}

TEST(AccountName, RefusesWhatCouldBeMistakenForSomethingElse) {
  for (const char* text :
       {"", ".", "..", "-ana", "ana.", "a b", "a/b", "a@b", "аna", "a\nb", "(command line)"}) {
    EXPECT_TRUE(Name::parse(text).is(Fault::invalid)) << text;
  }
  EXPECT_FALSE(Name::parse(std::string(Name::max_length + 1, 'a')));
}

TEST(Password, IsMeasuredInCharacters) {
  EXPECT_FALSE(Password::parse("1234567"));
  EXPECT_FALSE(Password::parse("éééé"));
  EXPECT_TRUE(Password::parse("12345678"));
  EXPECT_TRUE(Password::parse(std::string(Password::max_length - 1, 'x') + "é"));
  EXPECT_FALSE(Password::parse(std::string(Password::max_length + 1, 'x')));
}

TEST(Password, MustBeTypeable) {
  EXPECT_FALSE(Password::parse("long enough\n"));
  EXPECT_FALSE(Password::parse("long enough\xff"));
}

TEST(Argon2, MatchesOnlyThePasswordThatWasHashed) {
  const crypto::Argon2 argon2;
  const std::string hash = must(argon2.hash("correct horse"));
  EXPECT_THAT(hash, StartsWith("$argon2id$v=19$m=19456,t=2,p=1$"));
  EXPECT_NE(hash, must(argon2.hash("correct horse")));
  EXPECT_TRUE(argon2.matches(hash, "correct horse"));
  EXPECT_FALSE(argon2.matches(hash, "correct horse "));
  EXPECT_FALSE(argon2.matches("", ""));
}

class SignedTokens : public ::testing::Test {
 protected:
  crypto::SodiumHasher hasher;
  crypto::JwtSigner signer{hasher, "one secret"};
  Claims claims{AccountId{7}, 3, std::chrono::sys_seconds(std::chrono::seconds(1000))};
  std::string token = signer.sign(claims);
};

TEST_F(SignedTokens, ReadBackWhateverTheSystemsClockSays) {
  EXPECT_EQ(signer.read(token), claims);
}

TEST_F(SignedTokens, AreRefusedUnderAnotherSecret) {
  EXPECT_FALSE(crypto::JwtSigner(hasher, "another secret").read(token));
}

TEST_F(SignedTokens, AreRefusedIfAlteredOrCutShortAnywhere) {
  for (std::size_t at = 0; at < token.size(); ++at) {
    std::string altered = token;
    altered[at] ^= 1;
    EXPECT_FALSE(signer.read(altered)) << altered;
    EXPECT_FALSE(signer.read(token.substr(0, at))) << at;
  }
}

TEST_F(SignedTokens, CannotChooseTheirAlgorithm) {
  const std::string alg_none = "eyJhbGciOiJub25lIn0";
  const std::string payload = token.substr(token.find('.'), token.rfind('.') - token.find('.') + 1);
  EXPECT_FALSE(signer.read(alg_none + payload));
}

TEST_F(SignedTokens, ForManagingNameOneLink) {
  const ManageTokens tokens(hasher, "one secret");
  std::string issued = tokens.issue(LinkId{41});
  EXPECT_EQ(tokens.verify(issued), LinkId{41});
  EXPECT_FALSE(ManageTokens(hasher, "another secret").verify(issued));
  EXPECT_FALSE(tokens.verify(issued.replace(issued.find("41"), 2, "42")));
}

class CachedActors : public ::testing::Test {
 protected:
  // Whether the store had to be asked. `meanwhile` runs while it is.
  bool misses(std::size_t credential, const std::function<void()>& meanwhile = [] {}) {
    bool asked = false;
    const auto admit = [&]() -> Result<KnownActor> {
      asked = true;
      meanwhile();
      return KnownActor{{.name = std::to_string(credential)}, valid_until};
    };
    const Actor actor = must(cache.get(hasher.sha256(std::to_string(credential)), admit));
    EXPECT_EQ(actor.name, std::to_string(credential));
    return asked;
  }

  void announce(Change::Topic topic) { cache.on_changes(std::array{Change{topic}}); }

  testing::FakeClock clock;
  crypto::SodiumHasher hasher;
  ActorCache cache{clock};
  Instant valid_until = Instant::max();
};

TEST_F(CachedActors, LastForTheTtl) {
  EXPECT_TRUE(misses(1));
  clock.advance(ActorCache::ttl - Duration(1));
  EXPECT_FALSE(misses(1));
  clock.advance(Duration(1));
  EXPECT_TRUE(misses(1));
}

TEST_F(CachedActors, NeverOutliveTheCredential) {
  valid_until = clock.now() + Duration(5);
  misses(1);
  clock.advance(Duration(5));
  EXPECT_TRUE(misses(1));
}

TEST_F(CachedActors, AreDroppedOnlyByChangesThatConcernAccounts) {
  using enum Change::Topic;
  misses(1);
  for (const auto topic : {link, ban, account, suspension, everything}) {
    announce(topic);
    EXPECT_EQ(misses(1), topic != link && topic != ban) << static_cast<char>(topic);
  }
}

TEST_F(CachedActors, LeaveOutWhatWasReadBeforeAChange) {
  misses(1, [&] { announce(Change::Topic::account); });
  EXPECT_TRUE(misses(1));
}

TEST_F(CachedActors, LeaveOutFailures) {
  const auto outage = []() -> Result<KnownActor> { return Error{Fault::unavailable, "down"}; };
  EXPECT_TRUE(cache.get(hasher.sha256("1"), outage).is(Fault::unavailable));
  EXPECT_TRUE(misses(1));
}

TEST_F(CachedActors, AreBoundedInNumber) {
  for (std::size_t credential = 0; credential < ActorCache::capacity; ++credential) {
    misses(credential);
  }
  EXPECT_FALSE(misses(0));
  misses(ActorCache::capacity);
  EXPECT_TRUE(misses(0));
}

}  // namespace
}  // namespace tinyhop::account
