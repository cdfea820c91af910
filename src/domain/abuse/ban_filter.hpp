#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "domain/abuse/restriction_repo.hpp"
#include "domain/base/changes.hpp"
#include "domain/url/target_filter.hpp"

namespace tinyhop::abuse {

// The bans and suspensions in memory, kept up to date by changes. A change says only what to read
// again, so the order in which changes arrive does not matter. While the store cannot be read, the
// last known state stays in force.
class BanFilter final : public url::TargetFilter, public ChangeListener {
 public:
  // An empty `allowed` allows every host. The filter is stale until the first `reload`.
  BanFilter(RestrictionRepo& repo, const url::TargetParser& targets, HostSet allowed)
      : repo_(repo), targets_(targets), allowed_(std::move(allowed)) {}

  [[nodiscard]] url::Restriction check(AccountId owner, const url::Target& target) const override;
  [[nodiscard]] bool may_give(url::Restriction restriction) const override;
  void on_changes(std::span<const Change> changes) override;

  // Whether a change could not be followed, so that a `reload` is due.
  [[nodiscard]] bool is_stale() const { return stale_; }
  Result<void> reload();

 private:
  Result<void> follow(std::span<const Change> changes);
  Result<void> read_ban(std::string_view host);
  Result<void> read_bans();
  Result<void> read_suspensions();
  void update(auto change);

  RestrictionRepo& repo_;
  const url::TargetParser& targets_;
  const HostSet allowed_;

  // Held from reading the store to applying what was read, so an older reading never wins.
  std::mutex following_;
  std::atomic<bool> stale_ = true;
  std::atomic<bool> restricts_nothing_ = false;

  mutable std::shared_mutex mutex_;  // Guards the rest, and is never held while the store is read.
  HostSet banned_;
  std::vector<AccountId> suspended_;
};

}  // namespace tinyhop::abuse
