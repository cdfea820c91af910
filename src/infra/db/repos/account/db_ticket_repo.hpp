#pragma once

#include "domain/account/credentials/ticket_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbTicketRepo final : public account::TicketRepo {
 public:
  using Ticket = account::Ticket;
  using AuditEntry = account::AuditEntry;

  explicit DbTicketRepo(Database& database) : database_(database) {}

  Result<std::optional<Ticket>> find(const Digest& hash, Instant now) override;
  Result<std::vector<Ticket>> invitations(Instant now) override;
  Result<Ticket> insert(const Ticket& ticket, const Digest& hash, const AuditEntry& audit) override;
  Result<account::Account> spend_on_user(const Ticket& invitation, const account::Account& user,
                                         const AuditEntry& audit) override;
  Result<void> spend_on_password(const Ticket& reset, const std::string& hash,
                                 const AuditEntry& audit) override;
  Result<void> remove_invitation(std::int64_t id, const AuditEntry& audit) override;
  Result<void> remove_expired(Instant now) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
