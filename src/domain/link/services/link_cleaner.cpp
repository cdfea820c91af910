#include "domain/link/services/link_cleaner.hpp"

#include <algorithm>

#include "domain/link/services/link_audit.hpp"

namespace tinyhop::link {

Result<bool> LinkCleaner::step() {
  if (TRY(links_.refresh_outdated())) return true;
  const Instant now = clock_.now();
  if (TRY(links_.forget_creations(now - fingerprint_lifetime, now - creator_mark_lifetime))) {
    return true;
  }
  if ((!policy_.retire_after && !policy_.recycle_after) || clock_.tick() < next_sweep_)
    return false;
  if (TRY(sweep())) return true;

  // A sweep reads every link, so it is repeated only as often as the periods call for.
  const Duration longest = std::chrono::days(10);
  const Duration shortest = std::min(
      {longest, policy_.retire_after.value_or(longest), policy_.recycle_after.value_or(longest)});
  next_sweep_ = clock_.tick() + shortest / 10;
  return false;
}

Result<bool> LinkCleaner::sweep() {
  constexpr std::size_t links_per_step = 200;
  const auto [links, has_more] = TRY(search_.scan(swept_to_, links_per_step));
  std::vector<LinkId> idle;
  std::vector<LinkId> recyclable;
  for (const Link& link : links) {
    if (is_idle(link)) idle.push_back(link.id);
    if (is_recyclable(link)) recyclable.push_back(link.id);
  }

  const LinkEdit retire = [&](Link& link) -> std::optional<account::AuditEntry> {
    if (!is_idle(link)) return std::nullopt;
    mark(link, State::retired, true);
    return note_change(link, {.name = "(clean-up)"}, clock_.now(), "link.retire", "not visited");
  };
  if (!idle.empty()) TRY(links_.modify(idle, retire));
  if (!recyclable.empty()) {
    const std::vector<url::Code> freed = TRY(links_.release(recyclable));
    TRY(recycle_(freed));
  }

  swept_to_ = has_more ? links.back().id : LinkId::none;
  return swept_to_ != LinkId::none;
}

// Nobody can visit a link before it starts or while it is unreadable, so that does not count.
bool LinkCleaner::is_idle(const Link& link) const {
  const Instant last_used = std::max({link.changed_at, link.last_used_at.value_or(Instant()),
                                      link.options.starts_at.value_or(Instant())});
  return policy_.retire_after && link.state == State::live && link.options.unreadable.empty() &&
         last_used + *policy_.retire_after <= clock_.now();
}

bool LinkCleaner::is_recyclable(const Link& link) const {
  return policy_.recycle_after && link.state == State::retired && link.has_generated_code &&
         link.changed_at + *policy_.recycle_after <= clock_.now();
}

}  // namespace tinyhop::link
