#include "domain/visit/record/parked_batch.hpp"

namespace tinyhop::visit {

std::string parked_record(const Batch& batch, Instant now) {
  std::string record;
  for (const std::int64_t number : {now.time_since_epoch().count(), batch.id.writer,
                                    batch.id.sequence, batch.clicks, batch.links, batch.weight}) {
    put_number(record, number);
  }
  put_text(record, batch.payload);
  return record;
}

Batch parked_batch(BatchId id, std::string_view record) {
  Unpacker in(record);
  const auto number = [&] { return static_cast<std::int64_t>(in.number_below(UINT64_MAX)); };
  number();  // The time is only for an operator to see.
  Batch batch{{number(), number()}, in.count(), in.count(), in.count(), std::string(in.text())};
  in.require(!in.more() && batch.id.writer == id.writer && batch.id.sequence == id.sequence);
  if (in.damaged())
    batch = {.id = id, .weight = std::ssize(record), .payload = std::string(record)};
  batch.is_unreadable = in.damaged() || !BatchReader::open(batch.payload);
  return batch;
}

}  // namespace tinyhop::visit
