#pragma once

#include "domain/account/account_repo.hpp"

namespace tinyhop::account {

// A membership counts against whoever made it, so that nobody can use up a user's own teams, nor
// alone those that others may add the user to.
inline constexpr std::int64_t max_teams_by_one = 100;     // The user, or any one other.
inline constexpr std::int64_t max_teams_by_others = 500;  // Together.
inline constexpr std::int64_t max_team_members = 1000;

// Who belongs to which team. Calls may block, and are safe from any thread. A change is durable and
// announced on success, and fails with `conflict` past any limit above.
class TeamRepo {
 public:
  virtual ~TeamRepo() = default;

  // Both in order of name.
  virtual Result<std::vector<Account>> teams_of(AccountId user) = 0;
  virtual Result<std::vector<std::string>> members_of(AccountId team) = 0;

  // Like `AccountRepo::insert`, with `founder` as the first member.
  virtual Result<Account> found(const Account& team, AccountId founder,
                                const AuditEntry& audit) = 0;

  // Does nothing if the user is a member already. `added_by` is nobody for an admin.
  virtual Result<void> add_member(AccountId team, AccountId user, AccountId added_by,
                                  const AuditEntry& audit) = 0;

  // Fails with `not_found` if the user is no member. A founder who must stay fails with `conflict`
  // as the last member, or one user could leave any number of empty teams behind.
  virtual Result<void> remove_member(AccountId team, AccountId user, LastOne founder,
                                     const AuditEntry& audit) = 0;
};

}  // namespace tinyhop::account
