#include "infra/db/repos/account/db_ticket_repo.hpp"

#include "infra/db/repos/account/account_table.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

std::string select_tickets(const char* rest) {
  return std::string(R"(SELECT id, user_id, makes_admin, issuer_id, created_at, expires_at
                        FROM tickets )") +
         rest;
}

account::Ticket read_ticket(const Row& row) {
  return {.id = row.integer(0),
          .user = row.get<AccountId>(1),
          .makes_admin = row.get<bool>(2),
          .issuer = row.get<AccountId>(3),
          .created_at = row.get<Instant>(4),
          .expires_at = row.get<Instant>(5)};
}

// Concurrent writers may pass the limit on invitations by one each, which harms nothing.
Result<void> make_room_for(Transaction& transaction, const account::Ticket& ticket) {
  if (!ticket.is_invitation()) {
    TRY(lock_account(transaction, ticket.user));
    transaction.sql.run("DELETE FROM tickets WHERE user_id = $1", {ticket.user});
    return {};
  }
  constexpr std::int64_t most = account::Ticket::max_open_invitations;
  if (transaction.sql.one("SELECT count(*) FROM tickets WHERE user_id = 0 AND expires_at > $1",
                          {ticket.created_at}, first_column<std::int64_t>) < most) {
    return {};
  }
  return Error{Fault::conflict,
               "at most " + std::to_string(most) + " invitations can be open; withdraw one first"};
}

// Of two transactions that delete one row, only the first finds it.
Result<void> spend_ticket(Transaction& transaction, const account::Ticket& ticket,
                          const account::AuditEntry& audit) {
  if (transaction.sql.run("DELETE FROM tickets WHERE id = $1", {ticket.id}) == 0) {
    return account::void_ticket();
  }
  append_audit(transaction, audit);
  return {};
}

}  // namespace

Result<std::optional<account::Ticket>> DbTicketRepo::find(const Digest& hash, Instant now) {
  return database_.read([&](Connection& sql) {
    return sql.one(select_tickets("WHERE hash = $1 AND expires_at > $2"), {hash.hex(), now},
                   read_ticket);
  });
}

Result<std::vector<account::Ticket>> DbTicketRepo::invitations(Instant now) {
  return database_.read([&](Connection& sql) {
    return sql.all(select_tickets("WHERE user_id = 0 AND expires_at > $1 ORDER BY id"), {now},
                   read_ticket);
  });
}

Result<account::Ticket> DbTicketRepo::insert(const Ticket& ticket, const Digest& hash,
                                             const AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<Ticket> {
    TRY(make_room_for(transaction, ticket));
    Ticket stored = ticket;
    stored.id = *transaction.sql.one(
        R"(INSERT INTO tickets (hash, user_id, makes_admin, issuer_id, created_at, expires_at)
           VALUES ($1, $2, $3, $4, $5, $6)
           RETURNING id)",
        {hash.hex(), ticket.user, ticket.makes_admin, ticket.issuer, ticket.created_at,
         ticket.expires_at},
        first_column<std::int64_t>);
    AuditEntry entry = audit;
    if (ticket.is_invitation()) entry.subject = std::to_string(stored.id);
    append_audit(transaction, entry);
    return stored;
  });
}

Result<account::Account> DbTicketRepo::spend_on_user(const Ticket& invitation,
                                                     const account::Account& user,
                                                     const AuditEntry& audit) {
  return database_.admin_if(user.is_admin)
      .write([&](Transaction& transaction) -> Result<account::Account> {
        TRY(spend_ticket(transaction, invitation, audit));
        return insert_account(transaction, user);
      });
}

Result<void> DbTicketRepo::spend_on_password(const Ticket& reset, const std::string& hash,
                                             const AuditEntry& audit) {
  const auto is_admin = TRY(database_.read([&](Connection& sql) {
    return sql.one("SELECT is_admin FROM accounts WHERE id = $1", {reset.user}, first_column<bool>);
  }));
  return database_.admin_if(is_admin == true).write([&](Transaction& transaction) -> Result<void> {
    TRY(spend_ticket(transaction, reset, audit));
    store_password(transaction, reset.user, hash);
    return {};
  });
}

Result<void> DbTicketRepo::remove_invitation(std::int64_t id, const AuditEntry& audit) {
  return database_.write([&](Transaction& transaction) -> Result<void> {
    if (transaction.sql.run("DELETE FROM tickets WHERE id = $1 AND user_id = 0", {id}) == 0) {
      return Error{Fault::not_found, "there is no open invitation with that id"};
    }
    append_audit(transaction, audit);
    return {};
  });
}

Result<void> DbTicketRepo::remove_expired(Instant now) {
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM tickets WHERE expires_at <= $1", {now});
  });
}

}  // namespace tinyhop::db
