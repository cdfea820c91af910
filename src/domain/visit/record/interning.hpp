#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "domain/visit/record/fingerprint.hpp"

// Flat tables that number keys 0, 1, 2... in order of first sight. Unlike the standard maps they
// allocate only to grow, and keep their memory when cleared.
namespace tinyhop::visit {

// The hash table itself, for keys that are kept elsewhere.
class Numbering {
 public:
  // The number for which `is_key` holds, or else the next unused one.
  std::uint32_t number_of(Fingerprint hash, auto is_key) {
    if (2 * std::size_t{size_} >= slots_.size()) grow();
    const std::uint32_t mark = mark_of(hash);
    Slot& slot = slots_[probe(mark, is_key)];
    if (slot.number == vacant) slot = {mark, size_++};
    return slot.number;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(Fingerprint hash, auto is_key) const {
    const std::uint32_t number = size_ == 0 ? vacant : slots_[probe(mark_of(hash), is_key)].number;
    return number == vacant ? std::nullopt : std::optional(number);
  }

  void clear() {
    std::ranges::fill(slots_, Slot{});
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::uint32_t mark = 0;
    std::uint32_t number = vacant;
  };

  static std::uint32_t mark_of(Fingerprint hash) {
    return static_cast<std::uint32_t>(hash.value() ^ hash.value() >> 32);
  }

  // The place of the key, or of the vacancy for it.
  [[nodiscard]] std::size_t probe(std::uint32_t mark, auto is_key) const {
    for (std::size_t at = mark;; ++at) {
      at &= slots_.size() - 1;
      const Slot& slot = slots_[at];
      if (slot.number == vacant || (slot.mark == mark && is_key(slot.number))) return at;
    }
  }

  void grow() {
    const std::size_t capacity = std::max<std::size_t>(128, 2 * slots_.size());
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(capacity))) {
      if (slot.number != vacant) slots_[probe(slot.mark, [](auto) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::uint32_t size_ = 0;
};

class Dictionary {
 public:
  std::uint32_t number_of(std::string_view text) {
    const auto number = numbering_.number_of(Fingerprint().add(text),
                                             [&](std::uint32_t n) { return (*this)[n] == text; });
    if (number == size()) ends_.push_back(texts_.append(text).size());
    return number;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view text) const {
    return numbering_.find(Fingerprint().add(text),
                           [&](std::uint32_t n) { return (*this)[n] == text; });
  }

  // Valid until a new text is numbered.
  std::string_view operator[](std::size_t number) const {
    const std::size_t start = number == 0 ? 0 : ends_[number - 1];
    return {texts_.data() + start, ends_[number] - start};
  }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  void clear() {
    numbering_.clear();
    texts_.clear();
    ends_.clear();
  }

 private:
  Numbering numbering_;
  std::string texts_;
  std::vector<std::size_t> ends_;
};

// A sum for each key, which is an integer or an id.
template <class Key>
class Counter {
 public:
  struct Entry {
    Key key;
    std::int64_t count;
  };

  // Returns the key's number, which is its place in `entries`.
  std::uint32_t add(Key key, std::int64_t count) {
    const auto number =
        numbering_.number_of(Fingerprint().add(static_cast<std::uint64_t>(key)),
                             [&](std::uint32_t n) { return entries_[n].key == key; });
    if (entries_.empty()) entries_.reserve(first_capacity);
    if (number == entries_.size()) entries_.push_back({key, 0});
    entries_[number].count += count;
    return number;
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // At most `limit` entries with a count, the largest first.
  [[nodiscard]] std::vector<Entry> top(std::size_t limit = SIZE_MAX) const {
    std::vector<Entry> ranked = entries_;
    std::erase_if(ranked, [](const Entry& entry) { return entry.count <= 0; });
    std::ranges::sort(ranked, {}, [](const Entry& e) { return std::pair(-e.count, e.key); });
    ranked.resize(std::min(limit, ranked.size()));
    return ranked;
  }

 private:
  static constexpr std::size_t first_capacity = 32;

  Numbering numbering_;
  std::vector<Entry> entries_;
};

// Remembers answers by the fingerprint of the question alone, so it holds no visitor's address or
// agent. When full, it starts afresh.
template <class Answer>
class Memo {
 public:
  static constexpr std::size_t capacity = 8192;

  // Valid until the next call.
  const Answer& recall(Fingerprint question, auto work_out) {
    if (entries_.size() == capacity) clear();
    const std::uint64_t hash = question.value();
    const auto number =
        numbering_.number_of(question, [&](std::uint32_t n) { return entries_[n].first == hash; });
    if (number == entries_.size()) entries_.emplace_back(hash, work_out());
    return entries_[number].second;
  }

  void clear() {
    numbering_.clear();
    entries_.clear();
  }

 private:
  Numbering numbering_;
  std::vector<std::pair<std::uint64_t, Answer>> entries_;
};

}  // namespace tinyhop::visit
