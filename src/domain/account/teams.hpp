#pragma once

#include "domain/account/team_repo.hpp"

namespace tinyhop::account {

struct Team {
  Account account;
  std::vector<std::string> members;
};

// Teams, for their members, who are all equals, and for admins. To anyone else a team is
// `not_found`. A member can always leave, even the last one, and even a suspended team. Safe from
// any thread.
class Teams {
 public:
  Teams(TeamRepo& teams, AccountRepo& accounts, const Clock& clock)
      : teams_(teams), accounts_(accounts), clock_(clock) {}

  // The actor is its first member, unless acting as an admin.
  Result<Team> create(const Actor& actor, const Name& name);

  // The actor's own, suspended ones included.
  Result<std::vector<Account>> list(const Actor& actor);

  Result<Team> get(const Actor& actor, std::string_view name);
  Result<void> add_member(const Actor& actor, std::string_view name, std::string_view user);
  Result<void> remove_member(const Actor& actor, std::string_view name, std::string_view user);
  Result<void> remove(const Actor& actor, std::string_view name);

 private:
  Result<Account> managed(const Actor& actor, std::string_view name);
  Result<bool> is_member(const Actor& actor, const Account& team);
  Result<Team> with_members(Account team);

  TeamRepo& teams_;
  AccountRepo& accounts_;
  const Clock& clock_;
};

}  // namespace tinyhop::account
