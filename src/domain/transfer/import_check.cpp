#include "domain/transfer/import_check.hpp"

#include <algorithm>

#include "domain/link/services/link_service.hpp"

namespace tinyhop::transfer {
namespace {

Result<void> add_aliases(link::Link& link, const ImportedLink& imported,
                         const link::LinkBuilder& builder) {
  if (imported.aliases.size() > link::LinkService::max_aliases) {
    return Error{Fault::invalid,
                 "must be at most " + std::to_string(link::LinkService::max_aliases), "aliases"};
  }
  for (const std::string& given : imported.aliases) {
    const url::Code alias = TRY(builder.code_for(link, given).in("aliases"));
    if (alias.text() != link.key.code() && !std::ranges::contains(link.aliases, alias.text())) {
      link.aliases.push_back(alias.text());
    }
  }
  return {};
}

Result<void> add_history(link::Link& link, const ImportedLink& imported, Instant now) {
  // A time without a zone may be up to a day off.
  if (imported.created_at > now + std::chrono::days(1)) {
    return Error{Fault::invalid, "is in the future", "created_at"};
  }
  link.created_at = std::min(imported.created_at.value_or(now), now);
  link.changed_at = std::min(imported.changed_at.value_or(now), now);
  link.has_generated_code |= imported.has_generated_code;
  link.clicks = imported.clicks;
  link.visits_used = imported.visits_used;
  if (imported.last_visited_at) link.last_visited_at = std::min(*imported.last_visited_at, now);
  return {};
}

}  // namespace

Result<ImportCheck> ImportCheck::open(const Ports& ports, const account::Actor& actor,
                                      const Choices& choices) {
  ImportCheck import_check(ports, actor);
  if (choices.owner)
    import_check.chosen_owner_ = TRY(ports.rules.own_account(*choices.owner, actor));
  import_check.keeps_domains_ = choices.keep_domains;
  return import_check;
}

Result<link::Link> ImportCheck::admit(ImportedLink imported) {
  if (!keeps_domains_ && !imported.is_native) imported.request.domain.clear();
  const link::LinkBuilder builder{ports_.rules, actor_, link::Origin::import, ports_.clock.now(),
                                  imported.is_native ? std::nullopt : ports_.default_lifetime};
  account::Owner owner = TRY(owner_of(imported));
  link::Link link = TRY(builder.build(imported.request, std::move(owner))).link;
  TRY(add_aliases(link, imported, builder));
  TRY(add_history(link, imported, builder.now));
  link.state = imported.state;
  if (imported.lacks_its_password && link.state == link::State::live) {
    link.state = link::State::disabled;
  }
  return link;
}

Result<account::Owner> ImportCheck::owner_of(const ImportedLink& imported) {
  if (chosen_owner_) return *chosen_owner_;
  account::Owner self{actor_.id, actor_.is_user() ? actor_.name : ""};
  const std::optional<std::string>& name = imported.request.owner;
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
