#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "domain/base/result.hpp"

namespace tinyhop::keygen {

struct PooledCode {
  std::int64_t position;  // Lower ones are handed out first.
  std::string text;

  friend auto operator<=>(const PooledCode&, const PooledCode&) = default;
};

// Codes made ahead of time. One is taken if any domain has it, even as a tombstone. Calls may
// block, and are safe from any thread.
class PoolRepo {
 public:
  virtual ~PoolRepo() = default;

  // Leaves out those that are taken or in the pool already, and returns how many went in.
  virtual Result<std::int64_t> add(std::span<const PooledCode> codes) = 0;

  // Removes up to `count` of the first codes, in order. No other caller gets any of them.
  virtual Result<std::vector<PooledCode>> claim(std::int64_t count) = 0;

  virtual Result<std::vector<PooledCode>> not_taken(std::span<const PooledCode> codes) = 0;

  // Stops counting at `at_most`.
  virtual Result<std::int64_t> size(std::int64_t at_most) = 0;
};

}  // namespace tinyhop::keygen
