#include "domain/account/teams.hpp"

namespace tinyhop::account {

Result<Team> Teams::create(const Actor& actor, const Name& name) {
  const Account team{.name = name.text(), .kind = Kind::team, .created_at = clock_.now()};
  const auto audit = AuditEntry::of(actor, team.created_at, "team.create", team.name);
  if (actor.spans_owners) return with_members(TRY(accounts_.insert(team, audit)));
  return with_members(TRY(teams_.found(team, actor.id, audit)));
}

Result<std::vector<Account>> Teams::list(const Actor& actor) {
  return teams_.teams_of(actor.id);
}

Result<Team> Teams::get(const Actor& actor, std::string_view name) {
  return with_members(TRY(managed(actor, name)));
}

Result<void> Teams::add_member(const Actor& actor, std::string_view name, std::string_view user) {
  const Account team = TRY(managed(actor, name));
  const Account member = TRY(accounts_.named(Kind::user, user));
  return teams_.add_member(
      team.id, member.id, actor.spans_owners ? AccountId::nobody : actor.id,
      AuditEntry::of(actor, clock_.now(), "team.add_member", team.name, member.name));
}

Result<void> Teams::remove_member(const Actor& actor, std::string_view name,
                                  std::string_view user) {
  const Account team = TRY(accounts_.named(Kind::team, name));
  const Result<Account> member = accounts_.named(Kind::user, user);
  const bool is_leaving = member && member->id == actor.id && TRY(is_member(actor, team));
  if (!is_leaving) TRY(managed(actor, name));
  if (!member) return member.error();
  const bool can_delete_instead = is_leaving && !actor.spans_owners && !team.suspended;
  return teams_.remove_member(
      team.id, member->id, can_delete_instead ? LastOne::must_stay : LastOne::may_go,
      AuditEntry::of(actor, clock_.now(), "team.remove_member", team.name, member->name));
}

Result<void> Teams::remove(const Actor& actor, std::string_view name) {
  const Account team = TRY(managed(actor, name));
  return accounts_.remove(team.id, LastOne::may_go,
                          AuditEntry::of(actor, clock_.now(), "team.delete", team.name));
}

Result<Account> Teams::managed(const Actor& actor, std::string_view name) {
  Account team = TRY(accounts_.named(Kind::team, name));
  if (actor.acts_for(team.id)) return team;
  // Nobody acts for a suspended team, but its members are owed the reason.
  if (team.suspended && TRY(is_member(actor, team))) {
    return Error{Fault::forbidden, "the team " + team.name + " is suspended"};
  }
  return no_such("team", name);
}

Result<bool> Teams::is_member(const Actor& actor, const Account& team) {
  return std::ranges::contains(TRY(list(actor)), team.id, &Account::id);
}

Result<Team> Teams::with_members(Account team) {
  std::vector<std::string> members = TRY(teams_.members_of(team.id));
  return Team{std::move(team), std::move(members)};
}

}  // namespace tinyhop::account
