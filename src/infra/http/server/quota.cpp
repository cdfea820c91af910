#include "infra/http/server/quota.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace tinyhop::http {

std::size_t Quota::used() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

bool Quota::grant(Claim& claim, limit::Caller client, std::size_t size, Tick now) {
  const std::scoped_lock lock(mutex_);
  if (claim.size_ == 0) claim.age_from(now);
  claim.size_ = 0;
  remove(claim);
  if (claim.is_revoked_.exchange(false) || size > limit_) return false;

  enter(claim, client, size);
  while (used_ > limit_) {
    Claim& loser = choose_loser(claim, now);
    remove(loser);
    if (&loser == &claim) return false;
    loser.is_revoked_ = true;
    loser.on_revoked_();
  }
  claim.size_ = size;
  return true;
}

void Quota::enter(Claim& claim, limit::Caller client, std::size_t size) {
  claim.holder_ = holders_.try_emplace(client).first;
  claim.rank_ = {size, ++last_serial_};
  Holder& holder = claim.holder_->second;
  holder.claims.emplace(claim.rank_, &claim);
  set_total(holder, holder.rank.size + size);
}

void Quota::remove(Claim& claim) {
  if (claim.rank_.size == 0) return;
  Holder& holder = claim.holder_->second;
  holder.claims.erase(claim.rank_);
  set_total(holder, holder.rank.size - claim.rank_.size);
  if (holder.claims.empty()) holders_.erase(claim.holder_);
  claim.rank_ = {};
}

void Quota::set_total(Holder& holder, std::size_t total) {
  used_ = used_ - holder.rank.size + total;
  ranking_.erase(holder.rank);
  holder.rank = {total, ++last_serial_};
  if (total > 0) ranking_.emplace(holder.rank, &holder);
}

// Ages change without the lock, so no order by cost can be kept. It compares only the largest few
// claims of the largest holders, and puts them behind their equals for the next time.
Quota::Claim& Quota::choose_loser(Claim& asker, Tick now) {
  constexpr std::size_t most_compared = 32;
  const std::size_t largest = ranking_.begin()->first.size;
  std::vector<Claim*> candidates;
  for (const auto& [rank, holder] : ranking_) {
    if (rank.size < largest || candidates.size() == most_compared) break;
    for (const auto& entry : holder->claims) {
      if (candidates.size() == most_compared) break;
      if (entry.second != &asker) candidates.push_back(entry.second);
    }
  }
  for (Claim* claim : candidates) {
    auto& claims = claim->holder_->second.claims;
    claims.erase(claim->rank_);
    claim->rank_.serial = ++last_serial_;
    claims.emplace(claim->rank_, claim);
  }
  if (asker.holder_->second.rank.size == largest) candidates.push_back(&asker);
  return **std::ranges::max_element(candidates, {},
                                    [now](const Claim* claim) { return claim->cost(now); });
}

void Quota::Claim::release() {
  if (size_ == 0) return;
  const std::scoped_lock lock(quota_.mutex_);
  quota_.remove(*this);
  size_ = 0;
  is_revoked_ = false;
}

double Quota::Claim::cost(Tick now) const {
  constexpr Duration age_when_new = std::chrono::milliseconds(100);  // So that size always counts.
  const Tick start = start_.load(std::memory_order_relaxed);
  if (start == Tick::max()) return 0;
  const Duration age = age_when_new + std::max(now - start, Duration::zero());
  return static_cast<double>(rank_.size) * static_cast<double>(age.count());
}

}  // namespace tinyhop::http
