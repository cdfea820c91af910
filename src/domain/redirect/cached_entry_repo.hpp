#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <mutex>

#include "domain/base/changes.hpp"
#include "domain/redirect/entry.hpp"
#include "domain/redirect/entry_table.hpp"

namespace tinyhop::redirect {

struct CacheOptions {
  std::size_t size;  // In bytes.
  Duration ttl;
  Duration negative_ttl;
};

// Keeps entries in memory.
//
// - Unknown codes are remembered in tables of their own, so a flood of them evicts no real link.
// - A lookup that began before a change never stores what it read: each change raises a version,
//   and a result is dropped unless the version is still the one that the lookup started with.
// - A lapsed entry stays until it is replaced or evicted, to be served while the store is down.
class CachedEntryRepo final : public EntryRepo, public ChangeListener {
 public:
  CachedEntryRepo(EntryRepo& source, const Clock& clock, const CacheOptions& options);

  std::vector<Result<EntryPtr>> find(std::span<const link::LinkKey> keys) override;
  std::optional<EntryPtr> peek(std::string_view key) override;
  void on_changes(std::span<const Change> changes) override;

  struct Usage {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;  // Keys that the source was asked for.
    std::size_t bytes = 0;
  };

  [[nodiscard]] Usage usage();

 private:
  using Key = EntryTable::Key;

  struct Shard {
    Shard(std::size_t entry_budget, std::size_t unknown_budget)
        : entries(entry_budget), unknown(unknown_budget) {}

    std::optional<EntryPtr> fresh(const Key& key, Tick now);

    // Shared by many keys, but few enough that a change seldom spoils another key's lookup.
    std::uint32_t& version(const Key& key) { return versions[(key.hash >> 32) % versions.size()]; }

    std::mutex mutex;  // Guards the rest.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    EntryTable entries;
    EntryTable unknown;
    std::array<std::uint32_t, 256> versions{};
  };

  Shard& shard_of(const Key& key) { return shards_[(key.hash >> 48) & (shards_.size() - 1)]; }

  // Stores a result, or replaces a failure with the lapsed entry if there is one.
  void settle(const Key& key, std::uint32_t version, Result<EntryPtr>& result);

  [[nodiscard]] Duration lifetime_of(const Entry& entry) const;
  void forget(const Key& key);
  void forget_all();

  EntryRepo& source_;
  const Clock& clock_;
  CacheOptions options_;
  std::deque<Shard> shards_;  // A power of two in number.
};

}  // namespace tinyhop::redirect
