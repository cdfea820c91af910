#include "domain/abuse/ban_filter.hpp"

#include <algorithm>

namespace tinyhop::abuse {

url::Restriction BanFilter::check(AccountId owner, const url::Target& target) const {
  if (restricts_nothing_) return url::Restriction::none;
  const std::string host = targets_.host_of(target);
  const std::shared_lock lock(mutex_);
  if (std::ranges::binary_search(suspended_, owner)) return url::Restriction::suspended_owner;
  if (banned_.covers(host)) return url::Restriction::banned_host;
  if (!allowed_.empty() && !allowed_.covers(host)) return url::Restriction::host_not_allowed;
  return url::Restriction::none;
}

bool BanFilter::may_give(url::Restriction restriction) const {
  const std::shared_lock lock(mutex_);
  switch (restriction) {
    case url::Restriction::suspended_owner: return !suspended_.empty();
    case url::Restriction::banned_host: return !banned_.empty();
    case url::Restriction::host_not_allowed: return !allowed_.empty();
    case url::Restriction::none: break;
  }
  return true;
}

void BanFilter::on_changes(std::span<const Change> changes) {
  // Changes to links are by far the most common, and must not wait for a reload.
  const auto matters = [](const Change& change) {
    using enum Change::Topic;
    return change.topic == ban || change.topic == suspension || change.topic == everything;
  };
  if (std::ranges::none_of(changes, matters)) return;
  const std::scoped_lock lock(following_);
  if (!follow(changes)) stale_ = true;
}

Result<void> BanFilter::reload() {
  const std::scoped_lock lock(following_);
  TRY(read_suspensions());
  TRY(read_bans());
  stale_ = false;
  return {};
}

Result<void> BanFilter::follow(std::span<const Change> changes) {
  bool all_bans = false;
  bool suspensions = false;
  for (const auto& [topic, subject] : changes) {
    using enum Change::Topic;
    all_bans |= topic == everything || (topic == ban && subject.empty());
    suspensions |= topic == everything || topic == suspension;
    if (topic == ban && !all_bans) TRY(read_ban(subject));
  }
  if (suspensions) TRY(read_suspensions());
  if (all_bans) TRY(read_bans());
  return {};
}

void BanFilter::update(auto change) {
  const std::scoped_lock lock(mutex_);
  change();
  restricts_nothing_ = banned_.empty() && suspended_.empty() && allowed_.empty();
}

Result<void> BanFilter::read_ban(std::string_view host) {
  const bool is_banned = TRY(repo_.is_banned(host));
  update([&] { is_banned ? banned_.insert(host) : banned_.erase(host); });
  return {};
}

Result<void> BanFilter::read_bans() {
  HostSet hosts = TRY(repo_.banned_hosts());
  update([&] { std::swap(banned_, hosts); });
  return {};
}

Result<void> BanFilter::read_suspensions() {
  auto accounts = TRY(repo_.suspended_accounts());
  update([&] { suspended_.swap(accounts); });
  return {};
}

}  // namespace tinyhop::abuse
