#include "infra/redis/redis_shelf.hpp"

#include "domain/ascii.hpp"

namespace tinyhop::redis {
namespace {

std::string parked_record(const visit::Batch& batch, Instant now) {
  std::string record;
  for (const std::int64_t number : {now.time_since_epoch().count(), batch.id.writer,
                                    batch.id.sequence, batch.clicks, batch.links, batch.weight}) {
    put_number(record, number);
  }
  put_text(record, batch.payload);
  return record;
}

// Nothing if it is damaged, or was parked before `oldest`.
std::optional<visit::Batch> parked_batch(std::string_view record, Instant oldest) {
  Unpacker in(record);
  const auto number = [&] { return static_cast<std::int64_t>(in.number_below(INT64_MAX)); };
  in.require(Instant(Duration(number())) >= oldest);
  visit::Batch batch{{number(), number()}, number(), number(), number(), std::string(in.text())};
  if (in.damaged() || in.more()) return std::nullopt;
  return batch;
}

}  // namespace

Result<std::int64_t> RedisShelf::last_of(std::int64_t writer) {
  const Words last = TRY(client_.run("last_clicks.lua", {shelf_key(std::to_string(writer))}, {}));
  return ascii::to_integer<std::int64_t>(last.at(0)).value();
}

Result<void> RedisShelf::put(std::int64_t last, std::span<const visit::Batch> batches) {
  const std::string writer = std::to_string(batches.front().id.writer);
  Words arguments{writer, std::to_string(last)};
  std::int64_t clicks = 0;
  for (const visit::Batch& batch : batches) {
    arguments.push_back(std::to_string(batch.id.sequence));
    arguments.push_back(parked_record(batch, clock_.now()));
    clicks += batch.clicks;
  }
  const std::string outcome =
      TRY(client_.run("park_clicks.lua", {sizes_key_, shelf_key(writer)}, arguments)).at(0);
  if (outcome == "full") client_.report_overflow("too many clicks are waiting for the database");
  if (outcome != "done") return Error{Fault::unavailable, "Redis did not take the clicks"};
  client_.counters().parked_clicks += clicks;
  return {};
}

Result<void> RedisShelf::empty_into(visit::JournalRepo& journal, const std::stop_token& stop) {
  if (!client_.is_up()) return {};
  const Words writers = TRY(client_.send({"HKEYS", sizes_key_}));
  for (const std::string& writer : writers) {
    for (bool more = true; more && !stop.stop_requested();) {
      more = TRY(move_oldest(writer, journal));
    }
  }
  return {};
}

Result<bool> RedisShelf::move_oldest(const std::string& writer, visit::JournalRepo& journal) {
  const Words found =
      TRY(client_.run("oldest_clicks.lua", {shelf_key(writer)}, {std::to_string(bytes_per_call)}));
  // The journal could take a batch from before then for a new one.
  const Instant oldest = clock_.now() - visit::JournalRepo::writer_memory;
  std::vector<visit::Batch> batches;
  std::int64_t clicks = 0;
  for (std::size_t index = 0; index < found.size(); index += 2) {
    if (auto batch = parked_batch(found[index], oldest)) {
      clicks += batches.emplace_back(std::move(*batch)).clicks;
    }
  }
  if (!batches.empty()) TRY(journal.append(batches));

  const std::string last = found.empty() ? "0" : found.back();
  TRY(client_.run("release_clicks.lua", {sizes_key_, shelf_key(writer)}, {writer, last}));
  client_.counters().recovered_clicks += clicks;
  if (const std::size_t skipped = found.size() / 2 - batches.size(); skipped > 0) {
    log_.error("clicks in Redis were damaged or too old to store", {{"batches", skipped}});
  }
  return !found.empty();
}

}  // namespace tinyhop::redis
