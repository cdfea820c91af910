#pragma once

#include "domain/redirect/entry.hpp"
#include "infra/telemetry/span.hpp"

namespace tinyhop::telemetry {

// Gives each look into the cache a span.
class TracedEntryRepo final : public redirect::EntryRepo {
 public:
  explicit TracedEntryRepo(redirect::EntryRepo& cache) : cache_(cache) {}

  std::vector<Result<redirect::EntryPtr>> find(std::span<const link::LinkKey> keys) override {
    Span span("cache find");
    span.set("tinyhop.cache.keys", std::ssize(keys));
    return cache_.find(keys);
  }

  std::optional<redirect::EntryPtr> peek(std::string_view key) override {
    Span span("cache peek");
    std::optional<redirect::EntryPtr> known = cache_.peek(key);
    span.set("tinyhop.cache.result", known ? "hit" : "miss");
    return known;
  }

 private:
  redirect::EntryRepo& cache_;
};

}  // namespace tinyhop::telemetry
