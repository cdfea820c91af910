#include "domain/account/credentials/actor_cache.hpp"

namespace tinyhop::account {

ActorCache::Lookup ActorCache::look_up(const Digest& credential) {
  const std::scoped_lock lock(mutex_);
  Lookup lookup{std::nullopt, generation_, clock_.tick()};
  if (const auto found = entries_.find(credential); found != entries_.end()) {
    const auto& [admission, stale_at] = found->second;
    if (lookup.began < stale_at && clock_.now() < admission.until) lookup.actor = admission.actor;
  }
  return lookup;
}

AccountId ActorCache::user_of(const Digest& credential) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(credential);
  return found == entries_.end() ? AccountId::nobody : found->second.admission.actor.id;
}

void ActorCache::keep(const Digest& credential, const KnownActor& admission, const Lookup& miss) {
  const std::scoped_lock lock(mutex_);
  if (miss.generation != generation_) return;
  if (entries_.size() >= capacity) entries_.clear();
  entries_.insert_or_assign(credential, Entry{admission, miss.began + ttl});
}

void ActorCache::on_changes(std::span<const Change> changes) {
  const auto concerns_accounts = [](const Change& change) {
    using enum Change::Topic;
    return change.topic == account || change.topic == suspension || change.topic == everything;
  };
  if (std::ranges::none_of(changes, concerns_accounts)) return;
  const std::scoped_lock lock(mutex_);
  ++generation_;
  entries_.clear();
}

}  // namespace tinyhop::account
