#pragma once

#include <atomic>
#include <mutex>
#include <unordered_set>

#include "domain/redirect/entry.hpp"
#include "infra/db/change_feed.hpp"

namespace tinyhop::db {

// Looks codes up on replicas, and never answers with anything older than this process has heard of.
//
// Every change that was heard is either behind the horizon, a place in the change feed, or
// remembered here by its key. So a replica is believed if it has reached the horizon, the key is
// not remembered, and it finds the code. Everything else goes to the primary.
//
// It must hear of a change before any cache above it does.
class ReplicatedEntryRepo final : public redirect::EntryRepo, public ChangeListener {
 public:
  ReplicatedEntryRepo(redirect::EntryRepo& primary_entries, Database& primary,
                      std::span<const std::unique_ptr<Database>> replicas)
      : primary_entries_(primary_entries), primary_(primary), replicas_(replicas) {}

  std::vector<Result<redirect::EntryPtr>> find(std::span<const link::LinkKey> keys) override;
  void on_changes(std::span<const Change> changes) override;

  // Moves the horizon to where the primary was at the last call, so the time between two calls is
  // the lag that a replica may have. From one thread.
  Result<void> advance();

 private:
  // The changes heard between two calls of `advance`.
  struct Period {
    [[nodiscard]] bool touches(const link::LinkKey& key) const;

    std::unordered_set<std::size_t> key_hashes;
    bool touches_everything = false;
    std::optional<ChangeFeed::Place> end;  // At or after all of them.
  };

  // An entry for each key, null unless a replica has given one that can be believed.
  std::vector<redirect::EntryPtr> find_on_replicas(std::span<const link::LinkKey> keys);

  redirect::EntryRepo& primary_entries_;
  Database& primary_;
  std::span<const std::unique_ptr<Database>> replicas_;
  std::atomic<std::size_t> turn_ = 0;

  std::mutex mutex_;  // Guards the rest.
  std::optional<ChangeFeed::Place> horizon_;
  Period previous_;
  Period current_;
};

}  // namespace tinyhop::db
