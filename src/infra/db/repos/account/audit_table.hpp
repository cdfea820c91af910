#pragma once

#include "domain/account/audit.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

// For the repository that makes the change, inside its transaction.
inline void append_audit(Transaction& transaction, const account::AuditEntry& entry) {
  transaction.sql.queue(
      R"(INSERT INTO audit_log (made_at, actor, action, subject, detail, link_id)
                         VALUES ($1, $2, $3, $4, $5, $6))",
      {entry.at, entry.actor, entry.action, entry.subject, entry.detail, entry.link});
}

}  // namespace tinyhop::db
