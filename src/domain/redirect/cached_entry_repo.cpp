#include "domain/redirect/cached_entry_repo.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace tinyhop::redirect {

CachedEntryRepo::CachedEntryRepo(EntryRepo& source, const Clock& clock, const CacheOptions& options)
    : source_(source), clock_(clock), options_(options) {
  constexpr std::size_t smallest_shard = std::size_t{1} << 20;
  constexpr std::size_t most_shards = 64;
  const std::size_t shards =
      std::bit_floor(std::clamp<std::size_t>(options.size / smallest_shard, 1, most_shards));
  const std::size_t budget = options.size / shards;
  // Small enough to stay in the processor's cache while a flood churns it.
  const std::size_t for_unknown = std::min<std::size_t>(budget / 16, (1 << 20) / shards);
  while (shards_.size() < shards) shards_.emplace_back(budget - for_unknown, for_unknown);
}

std::optional<EntryPtr> CachedEntryRepo::Shard::fresh(const Key& key, Tick now) {
  const EntryTable::Slot* slot = entries.find(key);
  if (slot == nullptr) slot = unknown.find(key);
  if (slot == nullptr || slot->fresh_until <= now) return std::nullopt;
  ++hits;
  return slot->entry;
}

std::optional<EntryPtr> CachedEntryRepo::peek(std::string_view key) {
  const Key hashed(key);
  const Tick now = clock_.tick();
  Shard& shard = shard_of(hashed);
  const std::scoped_lock lock(shard.mutex);
  return shard.fresh(hashed, now);
}

std::vector<Result<EntryPtr>> CachedEntryRepo::find(std::span<const link::LinkKey> keys) {
  struct Miss {
    std::size_t index;
    Key key;
    std::uint32_t version;
  };
  std::vector<Result<EntryPtr>> results(keys.size(), EntryPtr());
  std::vector<Miss> misses;
  std::vector<link::LinkKey> missed_keys;
  const Tick now = clock_.tick();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Key key(keys[index].text());
    Shard& shard = shard_of(key);
    const std::scoped_lock lock(shard.mutex);
    if (std::optional<EntryPtr> known = shard.fresh(key, now)) {
      results[index] = std::move(*known);
    } else {
      ++shard.misses;
      misses.push_back({index, key, shard.version(key)});
      missed_keys.push_back(keys[index]);
    }
  }
  if (misses.empty()) return results;

  std::vector<Result<EntryPtr>> loaded = source_.find(missed_keys);
  for (auto&& [miss, result] : std::views::zip(misses, loaded)) {
    settle(miss.key, miss.version, result);
    results[miss.index] = std::move(result);
  }
  return results;
}

void CachedEntryRepo::settle(const Key& key, std::uint32_t version, Result<EntryPtr>& result) {
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  if (!result) {
    if (const EntryTable::Slot* lapsed = shard.entries.find(key)) result = lapsed->entry;
    return;
  }
  if (shard.version(key) != version) return;
  if (const EntryPtr& entry = *result) {
    shard.unknown.erase(key);
    shard.entries.put(key, entry, clock_.tick() + lifetime_of(*entry));
  } else {
    shard.entries.erase(key);
    shard.unknown.put(key, nullptr, clock_.tick() + options_.negative_ttl);
  }
}

Duration CachedEntryRepo::lifetime_of(const Entry& entry) const {
  if (!entry.expires_at) return options_.ttl;
  const Duration left = *entry.expires_at - clock_.now();
  return left > Duration::zero() ? std::min(left, options_.ttl) : options_.ttl;
}

void CachedEntryRepo::on_changes(std::span<const Change> changes) {
  for (const Change& change : changes) {
    switch (change.topic) {
      case Change::Topic::link: forget(Key(change.subject)); break;
      case Change::Topic::account:
      case Change::Topic::domain:
      case Change::Topic::certificate:
      case Change::Topic::webhook: break;
      case Change::Topic::suspension:
      case Change::Topic::ban:
      case Change::Topic::everything: return forget_all();
    }
  }
}

CachedEntryRepo::Usage CachedEntryRepo::usage() {
  Usage usage;
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    usage.hits += shard.hits;
    usage.misses += shard.misses;
    usage.bytes += shard.entries.bytes() + shard.unknown.bytes();
  }
  return usage;
}

void CachedEntryRepo::forget(const Key& key) {
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  ++shard.version(key);
  shard.entries.erase(key);
  shard.unknown.erase(key);
}

void CachedEntryRepo::forget_all() {
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    for (std::uint32_t& version : shard.versions) ++version;
    shard.entries.clear();
    shard.unknown.clear();
  }
}

}  // namespace tinyhop::redirect
