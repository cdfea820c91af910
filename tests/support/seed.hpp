#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace tinyhop::testing {

// Where the tests' random choices start: TEST_SEED, which `./dev test deep` draws afresh, or 1.
inline std::uint32_t test_seed() {
  const char* given = std::getenv("TEST_SEED");  // NOLINT(concurrency-mt-unsafe)
  return given == nullptr ? 1 : static_cast<std::uint32_t>(std::stoul(given));
}

}  // namespace tinyhop::testing
