#pragma once

#include <mutex>

#include "domain/base/clock.hpp"
#include "domain/base/crypto.hpp"
#include "domain/keygen/key_generator.hpp"

namespace tinyhop::keygen {

// Calls may block, and are safe from any thread.
class LinkCountRepo {
 public:
  virtual ~LinkCountRepo() = default;

  // Roughly how many links were ever made, and never too few. Takes no longer when they are many.
  virtual Result<std::int64_t> estimate() = 0;
};

// The `hash` generator: a salted SHA-256 of the target, cut to a length that suits the number of
// links. A link that is refused five times goes on with a longer code.
class HashGenerator final : public KeyGenerator {
 public:
  HashGenerator(LinkCountRepo& links, const Hasher& hasher, Random& random, const Clock& clock)
      : links_(links), hasher_(hasher), random_(random), clock_(clock) {}

  Result<url::Code> next(const url::Target& target, int attempt) override;

 private:
  Result<std::size_t> usual_length();

  LinkCountRepo& links_;
  const Hasher& hasher_;
  Random& random_;
  const Clock& clock_;

  std::mutex mutex_;  // Guards the rest.
  std::size_t length_ = 0;
  Tick recount_at_ = Tick::min();
};

}  // namespace tinyhop::keygen
