#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/redirect/entry.hpp"

namespace tinyhop::redirect {

// A map from key to entry that stays within a budget of bytes. Not thread-safe.
//
// It is one array with linear probing, so a hit touches one cache line before the entry itself.
// Eviction is the clock approximation of LRU: a hand sweeps the array, and spares once each entry
// that was used since it last came by.
class EntryTable {
 public:
  // The hash is taken once, outside any lock, and also picks the table.
  struct Key {
    explicit Key(std::string_view key_text)
        : text(key_text), hash(std::hash<std::string_view>()(key_text)) {}

    std::string_view text;
    std::size_t hash;
  };

  struct alignas(64) Slot {
    std::string key{};  // Empty in a free slot.
    EntryPtr entry{};
    Tick fresh_until{};
    std::uint32_t hash = 0;
    bool used = false;
  };

  explicit EntryTable(std::size_t budget) : budget_(budget) {}

  // Counts as a use. The pointer lasts until the table is next changed.
  const Slot* find(const Key& key);

  // Does nothing if the entry alone is over the budget.
  void put(const Key& key, EntryPtr entry, Tick fresh_until);

  void erase(const Key& key);
  void clear();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(Slot) + heap_bytes_; }

 private:
  [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }

  // Where the key is, or the free slot where it would go.
  [[nodiscard]] std::size_t index_of(std::string_view text, std::uint32_t hash) const;

  bool make_room(std::size_t heap_bytes);
  void grow(std::size_t slots);
  void evict_one();
  void vacate(std::size_t index);

  std::size_t budget_;
  std::vector<Slot> slots_;  // A power of two in number, and at most three quarters full.
  std::size_t size_ = 0;
  std::size_t heap_bytes_ = 0;
  std::size_t hand_ = 0;
};

}  // namespace tinyhop::redirect
