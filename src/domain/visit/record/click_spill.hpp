#pragma once

#include <cstdint>
#include <span>

#include "domain/base/result.hpp"
#include "domain/visit/record/batch.hpp"

namespace tinyhop::visit {

// Where copies of batches outlive their writer while the journal is down. Calls may block.
//
// The journal takes a batch to mean that the writer's earlier ones are stored. So whatever comes
// before a batch in the spill must be in the spill too, or in the journal.
class ClickSpill {
 public:
  static constexpr std::size_t bytes_per_call = 1 << 20;

  virtual ~ClickSpill() = default;

  // The sequence of the writer's last batch here, or 0. It may go back, if the spill lost some.
  virtual Result<std::int64_t> last_of(std::int64_t writer) = 0;

  // Adds one writer's batches, unless `last_of` is no longer `last`.
  virtual Result<void> put(std::int64_t last, std::span<const Batch> batches) = 0;
};

}  // namespace tinyhop::visit
