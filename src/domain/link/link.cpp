#include "domain/link/link.hpp"

#include "domain/link/fields.hpp"

namespace tinyhop::link {

Status status_of(const StatusFacts& facts, Instant now) {
  switch (facts.state) {
    case State::disabled: return Status::disabled;
    case State::blocked: return Status::blocked;
    case State::deleted:
    case State::purged: return Status::deleted;
    case State::retired: return Status::retired;
    case State::live: break;
  }
  if (facts.bar == Bar::suspended_owner) return Status::suspended;
  if (facts.bar != Bar::none) return Status::banned;
  if (facts.is_unreadable) return Status::unreadable;
  if (facts.expires_at && *facts.expires_at <= now) return Status::expired;
  if (facts.starts_at && now < *facts.starts_at) return Status::scheduled;
  return facts.is_used_up ? Status::used_up : Status::active;
}

std::string_view name_of(Status status) {
  return status_names.at(static_cast<int>(status));
}

Bar bar_of(const Screen& screen, AccountId owner, const Target& target, const Options& options) {
  Bar bar = screen.check(owner, target);
  for (const Target& other : targets_in(options)) {
    if (bar == Bar::none) bar = screen.check(owner, other);
  }
  return bar;
}

std::vector<LinkKey> Link::keys() const {
  std::vector<LinkKey> all{key};
  for (const std::string& alias : aliases) all.emplace_back(alias, key.domain());
  return all;
}

}  // namespace tinyhop::link
