#include "infra/db/repos/redirect/replicated_entry_repo.hpp"

#include "infra/db/repos/redirect/db_entry_repo.hpp"

namespace tinyhop::db {

bool ReplicatedEntryRepo::Period::touches(const link::LinkKey& key) const {
  return touches_everything || key_hashes.contains(std::hash<std::string_view>()(key.text()));
}

std::vector<Result<redirect::EntryPtr>> ReplicatedEntryRepo::find(
    std::span<const link::LinkKey> keys) {
  if (replicas_.empty()) return primary_entries_.find(keys);

  std::vector<redirect::EntryPtr> believed = find_on_replicas(keys);
  std::vector<link::LinkKey> rest;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (!believed[index]) rest.push_back(keys[index]);
  }
  std::vector<Result<redirect::EntryPtr>> confirmed;
  if (!rest.empty()) confirmed = primary_entries_.find(rest);

  std::vector<Result<redirect::EntryPtr>> entries;
  entries.reserve(keys.size());
  for (auto next = confirmed.begin(); redirect::EntryPtr& entry : believed) {
    entries.push_back(entry ? Result<redirect::EntryPtr>(std::move(entry)) : std::move(*next++));
  }
  return entries;
}

std::vector<redirect::EntryPtr> ReplicatedEntryRepo::find_on_replicas(
    std::span<const link::LinkKey> keys) {
  std::unique_lock lock(mutex_);
  const std::optional<ChangeFeed::Place> horizon = horizon_;
  std::vector<bool> changed;
  changed.reserve(keys.size());
  for (const auto& key : keys) changed.push_back(previous_.touches(key) || current_.touches(key));
  lock.unlock();

  const std::size_t first = turn_++;
  for (std::size_t tried = 0; horizon && tried < replicas_.size(); ++tried) {
    Database& replica = *replicas_[(first + tried) % replicas_.size()];
    if (!replica.driver().is_responsive()) continue;
    auto entries = replica.read([&](Connection& sql) {
      return ChangeFeed::has_reached(sql, *horizon) ? DbEntryRepo::read(sql, keys)
                                                    : std::vector<redirect::EntryPtr>();
    });
    if (!entries || entries->empty()) continue;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (changed[index]) (*entries)[index] = nullptr;
    }
    return std::move(*entries);
  }
  return std::vector<redirect::EntryPtr>(keys.size());
}

void ReplicatedEntryRepo::on_changes(std::span<const Change> changes) {
  constexpr std::size_t most_keys = 100'000;
  if (replicas_.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& [topic, subject] : changes) {
    if (topic == Change::Topic::everything || current_.key_hashes.size() == most_keys) {
      current_.touches_everything = true;
    } else if (topic == Change::Topic::link) {
      current_.key_hashes.insert(std::hash<std::string_view>()(subject));
    }
  }
}

Result<void> ReplicatedEntryRepo::advance() {
  std::unique_lock lock(mutex_);
  if (previous_.end) {
    horizon_ = previous_.end;
    previous_ = std::exchange(current_, {});
  }
  lock.unlock();
  const ChangeFeed::Place end = TRY(primary_.read(ChangeFeed::end));
  lock.lock();
  previous_.end = end;
  return {};
}

}  // namespace tinyhop::db
