#include "domain/link/services/link_admin.hpp"

#include <algorithm>

#include "domain/account/account.hpp"
#include "domain/link/services/link_audit.hpp"

namespace tinyhop::link {
namespace {

constexpr std::size_t links_per_commit = 200;

}  // namespace

Result<std::size_t> LinkAdmin::transfer_all(const account::Actor& actor, std::string_view from,
                                            std::string_view to) {
  TRY(account::require_admin(actor));
  return hand_over_all(actor, TRY(directory_.owner_named(from).in("from")), to);
}

Result<std::size_t> LinkAdmin::transfer_ownerless(const account::Actor& actor,
                                                  std::string_view to) {
  TRY(account::require_admin(actor));
  return hand_over_all(actor, {.id = AccountId::nobody, .name = "(nobody)"}, to);
}

Result<bool> LinkAdmin::has_ownerless() {
  return !TRY(search_.owned_by(AccountId::nobody, 1)).empty();
}

Result<std::size_t> LinkAdmin::hand_over_all(const account::Actor& actor,
                                             const account::Owner& giver, std::string_view to) {
  const account::Owner taker = TRY(directory_.owner_named(to).in("to"));
  if (giver.id == taker.id) return Error{Fault::invalid, "must be another account", "to"};

  const LinkEdit hand_over = [&](Link& link) -> Result<std::optional<account::AuditEntry>> {
    if (link.owner.id != giver.id) return std::nullopt;
    const Link before = link;
    link.owner = taker;
    TRY(service_.check_change(actor, before, link).in("to"));
    return note_change(link, actor, clock_.now(), action_of(before, link),
                       describe_changes(before, link));
  };
  for (std::size_t moved = 0;;) {
    const std::vector<LinkId> ids = TRY(search_.owned_by(giver.id, links_per_commit));
    if (ids.empty()) return moved;
    moved += TRY(links_.modify(ids, hand_over)).size();
  }
}

Result<std::size_t> LinkAdmin::block_creator(const account::Actor& actor, const LinkKey& key) {
  TRY(account::require_admin(actor));
  const Link sample = TRY(service_.find(actor, key));
  const std::vector<LinkId> ids = TRY(search_.by_same_creator(sample.id));
  if (ids.empty()) {
    return Error{Fault::conflict,
                 "its creator is not known: it is not anonymous, or is more than a week old"};
  }

  const std::string reason = "made from the same address as " + std::string(sample.key.code());
  const LinkEdit block = [&](Link& link) -> std::optional<account::AuditEntry> {
    if (is_marked(link, State::blocked)) return std::nullopt;
    mark(link, State::blocked, true);
    return note_change(link, actor, clock_.now(), "link.block", reason);
  };
  std::size_t blocked = 0;
  for (std::span rest(ids); !rest.empty();) {
    const auto step = rest.first(std::min(rest.size(), links_per_commit));
    blocked += TRY(links_.modify(step, block)).size();
    rest = rest.subspan(step.size());
  }
  return blocked;
}

}  // namespace tinyhop::link
