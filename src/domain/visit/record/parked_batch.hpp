#pragma once

#include <string>
#include <string_view>

#include "domain/visit/record/batch.hpp"

// A batch while it waits outside the database: the time, its id and its three sizes, and then its
// payload as text. This wrapping never changes, as new fields go in the payload.
namespace tinyhop::visit {

std::string parked_record(const Batch& batch, Instant now);

// The batch that was parked under this id. If it `is_unreadable`, its bytes are still in `payload`.
Batch parked_batch(BatchId id, std::string_view record);

}  // namespace tinyhop::visit
