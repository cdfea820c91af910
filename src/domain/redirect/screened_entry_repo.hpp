#pragma once

#include "domain/link/screen.hpp"
#include "domain/redirect/entry.hpp"

namespace tinyhop::redirect {

// Marks the entries that a ban or a suspension stops. It sits below the cache, which is emptied
// when either changes, so a cached redirect pays nothing for them.
class ScreenedEntryRepo final : public EntryRepo {
 public:
  ScreenedEntryRepo(EntryRepo& source, const link::Screen& screen)
      : source_(source), screen_(screen) {}

  std::vector<Result<EntryPtr>> find(std::span<const link::LinkKey> keys) override {
    std::vector<Result<EntryPtr>> found = source_.find(keys);
    for (Result<EntryPtr>& result : found) {
      if (!result || *result == nullptr) continue;
      const Entry& entry = **result;
      const link::Bar bar = bar_of(screen_, entry.owner, entry.target, entry.options.unpack());
      if (bar != link::Bar::none) {
        auto barred = std::make_shared<Entry>(entry);
        barred->bar = bar;
        *result = std::move(barred);
      }
    }
    return found;
  }

 private:
  EntryRepo& source_;
  const link::Screen& screen_;
};

}  // namespace tinyhop::redirect
