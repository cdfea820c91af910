#include "domain/redirect/entry_table.hpp"

#include <algorithm>
#include <utility>

namespace tinyhop::redirect {
namespace {

// What an entry holds outside its slot, with a generous allowance for the allocator's own.
std::size_t heap_bytes_of(std::string_view key, const EntryPtr& entry) {
  constexpr std::size_t per_allocation = 32;
  constexpr std::size_t longest_inline_key = 15;
  const std::size_t key_bytes = key.size() > longest_inline_key ? key.size() + per_allocation : 0;
  if (entry == nullptr) return key_bytes;
  const std::size_t options = entry->options.bytes().size();
  const std::size_t option_bytes =
      options == 0 ? 0 : options + sizeof(std::string) + 2 * per_allocation;
  return key_bytes + sizeof(Entry) + entry->target.url().capacity() + 2 * per_allocation +
         option_bytes;
}

}  // namespace

const EntryTable::Slot* EntryTable::find(const Key& key) {
  if (size_ == 0) return nullptr;
  Slot& slot = slots_[index_of(key.text, static_cast<std::uint32_t>(key.hash))];
  if (slot.key.empty()) return nullptr;
  slot.used = true;
  return &slot;
}

void EntryTable::put(const Key& key, EntryPtr entry, Tick fresh_until) {
  const bool renewed = find(key) != nullptr;
  if (renewed) erase(key);
  const std::size_t heap_bytes = heap_bytes_of(key.text, entry);
  if (key.text.empty() || !make_room(heap_bytes)) return;
  const auto hash = static_cast<std::uint32_t>(key.hash);
  slots_[index_of(key.text, hash)] = {std::string(key.text), std::move(entry), fresh_until, hash,
                                      renewed};
  heap_bytes_ += heap_bytes;
  ++size_;
}

void EntryTable::erase(const Key& key) {
  if (const Slot* slot = find(key)) vacate(slot - slots_.data());
}

void EntryTable::clear() {
  *this = EntryTable(budget_);
}

std::size_t EntryTable::index_of(std::string_view text, std::uint32_t hash) const {
  for (std::size_t index = hash & mask();; index = (index + 1) & mask()) {
    const Slot& slot = slots_[index];
    if (slot.key.empty() || (slot.hash == hash && slot.key == text)) return index;
  }
}

bool EntryTable::make_room(std::size_t heap_bytes) {
  constexpr std::size_t fewest_slots = 4;
  const auto crowded = [&] { return (size_ + 1) * 4 > slots_.size() * 3; };
  if (crowded()) {
    const std::size_t doubled = std::max(fewest_slots, slots_.size() * 2);
    if (doubled * sizeof(Slot) + heap_bytes_ + heap_bytes <= budget_) grow(doubled);
  }
  if (slots_.empty() || slots_.size() * sizeof(Slot) + heap_bytes > budget_) return false;
  while (crowded() || bytes() + heap_bytes > budget_) evict_one();
  return true;
}

void EntryTable::grow(std::size_t slots) {
  for (Slot& slot : std::exchange(slots_, std::vector<Slot>(slots))) {
    if (!slot.key.empty()) slots_[index_of(slot.key, slot.hash)] = std::move(slot);
  }
}

// Stepping to the next slot would empty the array behind the hand and pack it ahead, making probes
// long. An odd stride still visits every slot, and spreads the holes evenly.
void EntryTable::evict_one() {
  constexpr std::size_t stride = 0x9E3779B1;
  for (;;) {
    hand_ = (hand_ + stride) & mask();
    Slot& slot = slots_[hand_];
    if (!slot.key.empty() && !std::exchange(slot.used, false)) return vacate(hand_);
  }
}

// Moves later entries of the run back into the hole, so that no probe stops short of its key.
void EntryTable::vacate(std::size_t index) {
  heap_bytes_ -= heap_bytes_of(slots_[index].key, slots_[index].entry);
  --size_;
  std::size_t hole = index;
  for (index = (index + 1) & mask(); !slots_[index].key.empty(); index = (index + 1) & mask()) {
    const std::size_t past_home = (index - slots_[index].hash) & mask();
    if (past_home < ((index - hole) & mask())) continue;
    std::swap(slots_[hole], slots_[index]);
    hole = index;
  }
  // Assigning an empty string would keep the old one's memory.
  [[maybe_unused]] const Slot freed = std::exchange(slots_[hole], {});
}

}  // namespace tinyhop::redirect
