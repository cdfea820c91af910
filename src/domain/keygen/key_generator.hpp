#pragma once

#include "domain/base/result.hpp"
#include "domain/url/code.hpp"
#include "domain/url/target.hpp"

namespace tinyhop::keygen {

// Proposes codes. Only the store can tell whether one is free, so a caller that finds it taken or
// reserved asks again. Calls may block, and are safe from any thread.
class KeyGenerator {
 public:
  // A caller gives up on one link after this many proposals.
  static constexpr int max_attempts = 32;

  virtual ~KeyGenerator() = default;

  // `attempt` is the number of proposals for this link that have been turned down.
  virtual Result<url::Code> next(const url::Target& target, int attempt) = 0;
};

}  // namespace tinyhop::keygen
