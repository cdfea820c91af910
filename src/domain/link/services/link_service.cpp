#include "domain/link/services/link_service.hpp"

#include <algorithm>

#include "domain/link/footprint.hpp"
#include "domain/link/services/link_audit.hpp"

namespace tinyhop::link {
namespace {

Error no_such_link() {
  return {Fault::not_found, "there is no such link, or it is not yours"};
}

bool may_see(const account::Actor& actor, const Link& link) {
  return actor.acts_for(link.owner.id) ||
         (actor.managed_link == link.id && link.owner.id == AccountId::nobody);
}

// Or deleting and restoring a blocked link would lift the block.
Result<void> set_state(Link& link, State state, const account::Actor& actor) {
  if (link.state != state && (link.state == State::blocked || state == State::blocked) &&
      !actor.spans_owners) {
    return Error{Fault::forbidden, "only an admin can block a link, or change one that is blocked"};
  }
  link.state = state;
  return {};
}

Result<void> rename(Link& link, const url::Code& code) {
  if (link.key.code() == code.text()) return {};
  std::erase(link.aliases, code.text());
  if (link.aliases.size() >= LinkService::max_aliases) {
    return Error{
        Fault::invalid,
        "a link can be renamed " + std::to_string(LinkService::max_aliases) + " times at most",
        "code"};
  }
  link.aliases.emplace_back(link.key.code());
  link.key = LinkKey(code.text(), link.key.domain());
  link.has_generated_code = false;
  return {};
}

// Options that cannot be read may have closed the link, so they go only if each is given anew.
Result<void> set_fields(Link& link, const FieldValues& values) {
  const auto is_given = [&](const Field& field) { return values.contains(&field); };
  const auto is_option = [](const Field& field) { return field.option() != nullptr; };
  const auto sets_option = [&](const Field& field) { return is_option(field) && is_given(field); };
  if (!link.options.unreadable.empty() && std::ranges::any_of(fields(), sets_option)) {
    for (const Field& field : fields()) {
      if (!is_option(field) || is_given(field)) continue;
      return Error{Fault::conflict,
                   "must be given too, if only as null: the link's options cannot be read, and so "
                   "can only be replaced as a whole",
                   std::string(field.name)};
    }
    link.options = {};
  }
  for (const auto& [field, value] : values) field->set(link, value);
  return LinkRules::check_together(link);
}

}  // namespace

Result<Link> LinkService::find(const account::Actor& actor, const LinkKey& key) {
  const std::optional<std::string> code = unicode_.nfc(key.code());
  const Result<std::string> domain = rules_.targets().domain(key.domain());
  if (!code) return no_such_link();
  // Deleted links can outlive their domain.
  std::optional<Link> link = TRY(links_.find(LinkKey(*code, domain ? *domain : key.domain())));
  if (!link || !may_see(actor, *link)) return no_such_link();
  return std::move(*link);
}

// The patch is checked first, as that may read the store, and then applied to the link as it stands
// inside the transaction, so that two edits of different fields both take effect.
Result<Link> LinkService::edit(const account::Actor& actor, const LinkKey& key,
                               const LinkPatch& patch) {
  Link wanted = TRY(find(actor, key));
  if (!actor.acts_for(wanted.owner.id)) return no_such_link();
  std::optional<url::Code> code;
  if (patch.owner) wanted.owner = TRY(rules_.owner(*patch.owner, actor));
  if (patch.url) wanted.target = TRY(rules_.targets().target(*patch.url, wanted.owner.id));
  if (patch.code && *patch.code != wanted.key.code()) {
    code = TRY(rules_.code(*patch.code, actor, wanted, Origin::request));
  }
  const FieldValues values = TRY(rules_.fields(patch.fields, wanted, Origin::request));

  return apply(actor, wanted, "link.edit", [&](Link& link) -> Result<void> {
    const bool was_suspended = patch.owner && status(link) == Status::suspended;
    if (patch.state) TRY(set_state(link, *patch.state, actor));
    if (code) TRY(rename(link, *code));
    if (patch.owner) link.owner = wanted.owner;
    if (patch.url) link.target = wanted.target;
    // A link moved from a suspended owner would revive; one moved to it would stop, out of reach.
    if (patch.owner && !actor.spans_owners &&
        (was_suspended || status(link) == Status::suspended)) {
      return Error{Fault::forbidden, "is suspended, so it cannot give or take links", "owner"};
    }
    return set_fields(link, values);
  });
}

Result<void> LinkService::remove(const account::Actor& actor, const LinkKey& key) {
  const Link seen = TRY(find(actor, key));
  TRY(apply(actor, seen, "link.delete",
            [&](Link& link) { return set_state(link, State::deleted, actor); }));
  return {};
}

Result<void> LinkService::purge(const account::Actor& actor, const LinkKey& key) {
  const Link seen = TRY(find(actor, key));
  TRY(apply(actor, seen, "link.purge",
            [&](Link& link) { return set_state(link, State::purged, actor); }));
  return {};
}

Result<Link> LinkService::apply(const account::Actor& actor, const Link& seen,
                                std::string_view action, const Step& change) {
  TRY(charge_for_size(actor, seen));
  const LinkEdit edit = [&](Link& link) -> Result<std::optional<account::AuditEntry>> {
    if (!may_see(actor, link)) return no_such_link();  // It changed hands meanwhile.
    const Link before = link;
    TRY(change(link));
    if (link == before) return std::nullopt;
    std::string detail = link.state == State::purged ? "erased" : describe_changes(before, link);
    return note_change(link, actor, clock_.now(), action, std::move(detail));
  };
  std::vector<Link> changed = TRY(links_.modify({&seen.id, 1}, edit));
  if (changed.empty()) return no_such_link();
  return std::move(changed.front());
}

// However small the request, a change writes the whole link again, and queues it for webhooks.
Result<void> LinkService::charge_for_size(const account::Actor& actor, const Link& link) {
  limit::Requester requester = actor.requester();
  requester.bytes = footprint_of(link);
  if (actor.spans_owners || requester.bytes < limit::bytes_per_unit) return {};
  return limits_.request(requester);
}

}  // namespace tinyhop::link
