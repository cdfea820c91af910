#include "infra/redis/redis_click_spill.hpp"

#include "domain/base/ascii.hpp"
#include "domain/visit/record/parked_batch.hpp"

namespace tinyhop::redis {

Result<std::int64_t> RedisClickSpill::last_of(std::int64_t writer) {
  const Words last = TRY(client_.run("last_clicks.lua", {spill_key(std::to_string(writer))}, {}));
  return ascii::to_integer<std::int64_t>(last.at(0)).value();
}

Result<void> RedisClickSpill::put(std::int64_t last, std::span<const visit::Batch> batches) {
  const std::string writer = std::to_string(batches.front().id.writer);
  Words arguments{writer, std::to_string(last)};
  std::int64_t clicks = 0;
  for (const visit::Batch& batch : batches) {
    arguments.push_back(std::to_string(batch.id.sequence));
    arguments.push_back(visit::parked_record(batch, clock_.now()));
    clicks += batch.clicks;
  }
  const std::string outcome =
      TRY(client_.run("park_clicks.lua", {sizes_key_, spill_key(writer)}, arguments)).at(0);
  if (outcome == "full") client_.report_overflow("too many clicks are waiting for the database");
  if (outcome != "done") return Error{Fault::unavailable, "Redis did not take the clicks"};
  client_.counters().parked_clicks += clicks;
  return {};
}

Result<void> RedisClickSpill::empty_into(visit::JournalRepo& journal,
                                         visit::UnreadableVisits& unreadable,
                                         const std::stop_token& stop) {
  if (!client_.is_up()) return {};
  const Words writers = TRY(client_.send({"HKEYS", sizes_key_}));
  for (const std::string& writer : writers) {
    for (bool more = true; more && !stop.stop_requested();) {
      more = TRY(move_oldest(writer, journal, unreadable));
    }
  }
  return {};
}

Result<bool> RedisClickSpill::move_oldest(const std::string& writer, visit::JournalRepo& journal,
                                          visit::UnreadableVisits& unreadable) {
  const Words found =
      TRY(client_.run("oldest_clicks.lua", {spill_key(writer)}, {std::to_string(bytes_per_call)}));
  std::vector<visit::Batch> batches;
  std::int64_t clicks = 0;
  for (std::size_t index = 0; index < found.size(); index += 2) {
    const auto number = ascii::to_integer<std::int64_t>(writer);
    const auto sequence = ascii::to_integer<std::int64_t>(found[index + 1]);
    if (!number || !sequence) {
      return Error{Fault::internal, spill_key(writer) + " in Redis is not a list of batches"};
    }
    clicks += batches.emplace_back(visit::parked_batch({*number, *sequence}, found[index])).clicks;
  }
  if (!batches.empty()) TRY(journal.append(batches));

  const std::string last = found.empty() ? "0" : found.back();
  TRY(client_.run("release_clicks.lua", {sizes_key_, spill_key(writer)}, {writer, last}));
  client_.counters().recovered_clicks += clicks;
  for (const visit::Batch& batch : batches) {
    if (!batch.is_unreadable) continue;
    unreadable.note(visit::UnreadableVisits::Effect::batch_set_aside,
                    {{"writer", batch.id.writer}, {"sequence", batch.id.sequence}});
  }
  return !found.empty();
}

}  // namespace tinyhop::redis
