#pragma once

#include "domain/redirect/entry.hpp"
#include "domain/url/target_filter.hpp"

namespace tinyhop::redirect {

// Marks the entries that a ban or a suspension stops. It sits below the cache, which is emptied
// when either changes, so a cached redirect pays nothing for them.
class FilteredEntryRepo final : public EntryRepo {
 public:
  FilteredEntryRepo(EntryRepo& source, const url::TargetFilter& filter)
      : source_(source), filter_(filter) {}

  std::vector<Result<EntryPtr>> find(std::span<const link::LinkKey> keys) override {
    std::vector<Result<EntryPtr>> found = source_.find(keys);
    for (Result<EntryPtr>& result : found) {
      if (!result || *result == nullptr) continue;
      const Entry& entry = **result;
      const url::Restriction restriction =
          restriction_of(filter_, entry.owner, entry.target, entry.options.unpack());
      if (restriction != url::Restriction::none) {
        auto restricted = std::make_shared<Entry>(entry);
        restricted->restriction = restriction;
        *result = std::move(restricted);
      }
    }
    return found;
  }

 private:
  EntryRepo& source_;
  const url::TargetFilter& filter_;
};

}  // namespace tinyhop::redirect
