#pragma once

#include <cstdint>
#include <span>

#include "domain/base/result.hpp"
#include "domain/visit/record/batch.hpp"

namespace tinyhop::visit {

// Where clicks become durable. Calls may block, and are safe from any thread.
class JournalRepo {
 public:
  virtual ~JournalRepo() = default;

  // Stores the batches in one commit, leaving out any whose sequence is not above the last one
  // stored for its writer. So after a failure, the same call can be repeated, by any instance.
  // A readable copy of a batch that is set aside takes its place.
  virtual Result<void> append(std::span<const Batch> batches) = 0;

  // The number of the last erasure of any link's statistics, or 0.
  virtual Result<std::int64_t> latest_erasure() = 0;
};

}  // namespace tinyhop::visit
