#pragma once

#include "domain/account/account.hpp"
#include "domain/account/audit.hpp"
#include "domain/base/crypto.hpp"

namespace tinyhop::account {

// Leave to do one thing once: to make an account (an invitation) or to set a password (a reset).
struct Ticket {
  static constexpr std::int64_t max_open_invitations = 1000;

  std::int64_t id = 0;
  AccountId user = AccountId::nobody;  // Whose password it resets; nobody for an invitation.
  bool makes_admin = false;
  AccountId issuer = AccountId::nobody;  // Nobody for the command line.
  Instant created_at{};
  Instant expires_at{};

  [[nodiscard]] bool is_invitation() const { return user == AccountId::nobody; }
};

// The same whether a ticket never was, has been used or has expired.
inline Error void_ticket() {
  return {Fault::gone, "is not valid: it was used, withdrawn or has expired; ask for a new one",
          "token"};
}

// Where tickets are kept, by the hash of their token. Calls may block, and are safe from any
// thread. Of several attempts to spend one ticket, all but one fail with `void_ticket()`.
class TicketRepo {
 public:
  virtual ~TicketRepo() = default;

  // Both leave out what has expired by `now`. Invitations come oldest first.
  virtual Result<std::optional<Ticket>> find(const Digest& hash, Instant now) = 0;
  virtual Result<std::vector<Ticket>> invitations(Instant now) = 0;

  // A reset replaces the user's earlier one. Fails with `conflict` past `max_open_invitations`.
  // The audit entry of an invitation gets the new id as its subject.
  virtual Result<Ticket> insert(const Ticket& ticket, const Digest& hash,
                                const AuditEntry& audit) = 0;

  // Fails with `conflict` if the name is taken, and then leaves the ticket unspent.
  virtual Result<Account> spend_on_user(const Ticket& invitation, const Account& user,
                                        const AuditEntry& audit) = 0;

  // Ends the user's tokens.
  virtual Result<void> spend_on_password(const Ticket& reset, const std::string& hash,
                                         const AuditEntry& audit) = 0;

  // Fails with `not_found`.
  virtual Result<void> remove_invitation(std::int64_t id, const AuditEntry& audit) = 0;

  virtual Result<void> remove_expired(Instant now) = 0;
};

}  // namespace tinyhop::account
