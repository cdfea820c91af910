#pragma once

#include "domain/base/sequence.hpp"
#include "domain/keygen/key_generator.hpp"
#include "domain/keygen/numbering.hpp"

namespace tinyhop::keygen {

// The `counter` and `feistel` generators: the codes of a sequence of numbers.
class CountingGenerator final : public KeyGenerator {
 public:
  CountingGenerator(CounterRepo& counters, std::string counter, const Numbering& numbering)
      : numbers_(counters, std::move(counter)), numbering_(numbering) {}

  // Repeated refusals mean a run of imported or chosen codes. Strides that double clear a run of
  // 500 million within one link's attempts, and overshoot by about its length at the most.
  Result<url::Code> next(const url::Target& /*target*/, int attempt) override {
    constexpr int single_steps = 4;
    const std::int64_t gap =
        attempt < single_steps ? 0 : std::int64_t{2} << (attempt - single_steps);
    return url::Code::trusted(numbering_.code(TRY(numbers_.next(gap))));
  }

 private:
  Sequence numbers_;
  const Numbering& numbering_;
};

}  // namespace tinyhop::keygen
