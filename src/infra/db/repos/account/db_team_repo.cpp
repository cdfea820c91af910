#include "infra/db/repos/account/db_team_repo.hpp"

#include <algorithm>

#include "infra/db/repos/account/account_table.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

std::int64_t count_members(Connection& sql, AccountId team) {
  return *sql.one("SELECT count(*) FROM memberships WHERE team_id = $1", {team},
                  first_column<std::int64_t>);
}

Result<void> check_team_count(Connection& sql, AccountId user, AccountId added_by) {
  const auto adders = sql.all("SELECT added_by FROM memberships WHERE user_id = $1", {user},
                              first_column<AccountId>);
  const auto at_most = [](const char* rule, std::int64_t most) {
    return Error{Fault::conflict, rule + std::to_string(most) + " teams"};
  };
  const bool is_own = added_by == user;
  // All admins are one nobody, and are held only to the total.
  if (added_by != AccountId::nobody &&
      std::ranges::count(adders, added_by) > account::max_teams_by_one) {
    return at_most(
        is_own ? "a user can found and be in at most " : "one user can put another in at most ",
        account::max_teams_by_one);
  }
  const std::int64_t by_others = std::ssize(adders) - std::ranges::count(adders, user);
  if (is_own || by_others <= account::max_teams_by_others) return {};
  return at_most("others can put a user in at most ", account::max_teams_by_others);
}

Result<void> join_team(Transaction& transaction, AccountId team, AccountId user, AccountId added_by,
                       const account::AuditEntry& audit) {
  Connection& sql = transaction.sql;
  TRY(lock_account(transaction, team));
  TRY(lock_account(transaction, user));
  if (sql.run(R"(INSERT INTO memberships (user_id, team_id, added_by) VALUES ($1, $2, $3)
                 ON CONFLICT DO NOTHING)",
              {user, team, added_by}) == 0) {
    return {};
  }
  TRY(check_team_count(sql, user, added_by));
  if (count_members(sql, team) > account::max_team_members) {
    return Error{Fault::conflict, "a team can have at most " +
                                      std::to_string(account::max_team_members) + " members"};
  }
  append_audit(transaction, audit);
  announce(transaction, Change::Topic::account, user);
  return {};
}

}  // namespace

Result<std::vector<account::Account>> DbTeamRepo::teams_of(AccountId user) {
  return database_.read([&](Connection& sql) {
    return select_accounts(sql, "JOIN memberships ON team_id = id WHERE user_id = $1 ORDER BY name",
                           {user});
  });
}

Result<std::vector<std::string>> DbTeamRepo::members_of(AccountId team) {
  return database_.read([&](Connection& sql) {
    return sql.all(
        R"(SELECT name FROM accounts JOIN memberships ON user_id = id
           WHERE team_id = $1 ORDER BY name)",
        {team}, first_column<std::string>);
  });
}

Result<account::Account> DbTeamRepo::found(const Account& team, AccountId founder,
                                           const AuditEntry& audit) {
  return database_.write([&](Transaction& transaction) -> Result<Account> {
    Account stored = TRY(insert_account(transaction, team));
    TRY(join_team(transaction, stored.id, founder, founder, audit));
    return stored;
  });
}

Result<void> DbTeamRepo::add_member(AccountId team, AccountId user, AccountId added_by,
                                    const AuditEntry& audit) {
  return database_.write([&](Transaction& transaction) {
    return join_team(transaction, team, user, added_by, audit);
  });
}

Result<void> DbTeamRepo::remove_member(AccountId team, AccountId user, account::LastOne founder,
                                       const AuditEntry& audit) {
  return database_.write([&](Transaction& transaction) -> Result<void> {
    Connection& sql = transaction.sql;
    TRY(lock_account(transaction, team));
    const auto added_by =
        sql.one("DELETE FROM memberships WHERE user_id = $1 AND team_id = $2 RETURNING added_by",
                {user, team}, first_column<AccountId>);
    if (!added_by) return Error{Fault::not_found, "that user is not a member of the team"};
    if (founder == account::LastOne::must_stay && added_by == user &&
        count_members(sql, team) == 0) {
      return Error{Fault::conflict,
                   "the founder cannot leave as the last member; add another, or delete the team"};
    }
    append_audit(transaction, audit);
    announce(transaction, Change::Topic::account, user);
    return {};
  });
}

}  // namespace tinyhop::db
