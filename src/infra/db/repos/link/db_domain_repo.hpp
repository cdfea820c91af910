#pragma once

#include "domain/domains/domains.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbDomainRepo final : public domains::DomainRepo {
 public:
  explicit DbDomainRepo(Database& database) : database_(database) {}

  Result<std::vector<domains::Domain>> all() override;
  Result<void> put(const domains::Domain& domain, const account::AuditEntry& audit) override;
  Result<bool> has_links(std::string_view name) override;
  Result<std::optional<std::string>> code_shared_with_default(std::string_view name) override;
  Result<void> remove(std::string_view name, const account::AuditEntry& audit) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
