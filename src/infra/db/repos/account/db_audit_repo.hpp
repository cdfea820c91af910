#pragma once

#include "domain/account/audit_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbAuditRepo final : public account::AuditRepo {
 public:
  explicit DbAuditRepo(Database& database) : database_(database) {}

  Result<account::Page<account::AuditRecord>> list(const account::AuditQuery& query) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
