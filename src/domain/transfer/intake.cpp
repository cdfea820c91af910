#include "domain/transfer/intake.hpp"

#include <algorithm>

#include "domain/link/link_service.hpp"

namespace tinyhop::transfer {
namespace {

Result<void> add_aliases(link::Link& link, const Arrival& arrival,
                         const link::LinkBuilder& builder) {
  if (arrival.aliases.size() > link::LinkService::max_aliases) {
    return Error{Fault::invalid,
                 "must be at most " + std::to_string(link::LinkService::max_aliases), "aliases"};
  }
  for (const std::string& given : arrival.aliases) {
    const link::Code alias = TRY(builder.code_for(link, given).in("aliases"));
    if (alias.text() != link.key.code() && std::ranges::count(link.aliases, alias.text()) == 0) {
      link.aliases.push_back(alias.text());
    }
  }
  return {};
}

Result<void> add_history(link::Link& link, const Arrival& arrival, Instant now) {
  // A time without a zone may be up to a day off.
  if (arrival.created_at > now + std::chrono::days(1)) {
    return Error{Fault::invalid, "is in the future", "created_at"};
  }
  link.created_at = std::min(arrival.created_at.value_or(now), now);
  link.changed_at = std::min(arrival.changed_at.value_or(now), now);
  link.has_generated_code |= arrival.has_generated_code;
  link.clicks = arrival.clicks;
  link.visits_used = arrival.visits_used;
  if (arrival.last_visited_at) link.last_visited_at = std::min(*arrival.last_visited_at, now);
  return {};
}

}  // namespace

Result<Intake> Intake::open(const Ports& ports, const account::Actor& actor,
                            const Choices& choices) {
  Intake intake(ports, actor);
  if (choices.owner) intake.chosen_owner_ = TRY(ports.rules.own_account(*choices.owner, actor));
  intake.keeps_domains_ = choices.keep_domains;
  return intake;
}

Result<link::Link> Intake::admit(Arrival arrival) {
  if (!keeps_domains_ && !arrival.is_native) arrival.request.domain.clear();
  const link::LinkBuilder builder{ports_.rules, actor_, link::Origin::import, ports_.clock.now(),
                                  arrival.is_native ? std::nullopt : ports_.default_lifetime};
  account::Owner owner = TRY(owner_of(arrival));
  link::Link link = TRY(builder.build(arrival.request, std::move(owner))).link;
  TRY(add_aliases(link, arrival, builder));
  TRY(add_history(link, arrival, builder.now));
  link.state = arrival.state;
  if (arrival.lacks_its_password && link.state == link::State::live) {
    link.state = link::State::disabled;
  }
  return link;
}

Result<account::Owner> Intake::owner_of(const Arrival& arrival) {
  if (chosen_owner_) return *chosen_owner_;
  const account::Owner self{actor_.id, actor_.is_user() ? actor_.name : ""};
  const std::optional<std::string>& name = arrival.request.owner;
  if (!name) return self;
  if (const auto known = owners_.find(*name); known != owners_.end()) return known->second;

  Result<account::Owner> owner = ports_.rules.own_account(*name, actor_);
  if (owner) return owners_[*name] = *owner;
  if (!owner.is(Fault::invalid) && !owner.is(Fault::forbidden)) return owner;
  if (!actor_.spans_owners) return self;
  return Error{Fault::invalid, "is no user or team; add it first, or name another with --owner",
               "owner"};
}

}  // namespace tinyhop::transfer
