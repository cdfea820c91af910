#include "domain/account/account_admin.hpp"

#include "domain/base/ascii.hpp"

namespace tinyhop::account {
namespace {

LastOne last_admin_rule(const Actor& actor) {
  return actor.is_user() ? LastOne::must_stay : LastOne::may_go;
}

}  // namespace

Result<Owner> AccountAdmin::owner_named(std::string_view name) {
  if (const auto parsed = Name::parse(name)) {
    const auto found = TRY(accounts_.find(*parsed));
    if (found) return Owner{found->id, found->name, found->kind == Kind::team};
  }
  return no_such("user or team", name);
}

Result<Account> AccountAdmin::get(const Actor& actor, Kind kind, std::string_view name) {
  if (!actor.is_user() || name != actor.name) TRY(require_admin(actor));
  return accounts_.named(kind, name);
}

Result<Page<Account>> AccountAdmin::list(const Actor& actor, Kind kind, AccountQuery query) {
  TRY(require_admin(actor));
  query.containing = ascii::lower(query.containing);
  return accounts_.list(kind, query);
}

Result<Account> AccountAdmin::add_user(const Actor& actor, const Name& name,
                                       const std::optional<Password>& password, bool is_admin) {
  TRY(require_admin(actor));
  Account user{.name = name.text(), .is_admin = is_admin, .created_at = clock_.now()};
  if (password) user.password_hash = TRY(passwords_.hash(password->text()));
  return accounts_.insert(
      user, AuditEntry::of(actor, user.created_at, "user.add", user.name, is_admin ? "admin" : ""));
}

Result<void> AccountAdmin::set_password(const Actor& actor, std::string_view name,
                                        const Password& password) {
  TRY(require_admin(actor));
  const Account user = TRY(accounts_.named(Kind::user, name));
  const std::string hash = TRY(passwords_.hash(password.text()));
  return accounts_.set_password(user, hash,
                                AuditEntry::of(actor, clock_.now(), "user.password", user.name));
}

Result<Account> AccountAdmin::amend(const Actor& actor, Kind kind, std::string_view name,
                                    const AccountPatch& patch) {
  TRY(require_admin(actor));
  if (kind == Kind::team && (patch.admin || patch.locked)) {
    return Error{Fault::invalid, "a team can be suspended, but not locked or made an admin"};
  }
  Account account = TRY(accounts_.named(kind, name));
  std::vector<AuditEntry> audit;
  const auto record = [&](std::optional<bool> wanted, const char* on, const char* off) {
    if (!wanted) return;
    const std::string action = noun_of(kind) + '.' + (*wanted ? on : off);
    audit.push_back(AuditEntry::of(actor, clock_.now(), action, account.name));
  };
  record(patch.admin, "promote", "demote");
  record(patch.locked, "lock", "unlock");
  record(patch.suspended, "suspend", "unsuspend");
  if (audit.empty()) return account;
  return accounts_.amend(account.id, patch, last_admin_rule(actor), audit);
}

Result<void> AccountAdmin::remove_user(const Actor& actor, std::string_view name) {
  TRY(require_admin(actor));
  const Account user = TRY(accounts_.named(Kind::user, name));
  return accounts_.remove(user.id, last_admin_rule(actor),
                          AuditEntry::of(actor, clock_.now(), "user.delete", user.name));
}

}  // namespace tinyhop::account
