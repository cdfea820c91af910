#pragma once

#include "domain/abuse/ban_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbBanRepo final : public abuse::BanRepo {
 public:
  explicit DbBanRepo(Database& database) : database_(database) {}

  Result<void> insert(const abuse::Ban& ban, const account::AuditEntry& audit) override;
  Result<void> remove(std::string_view host, const account::AuditEntry& audit) override;
  Result<account::Page<abuse::Ban>> list(const abuse::BanQuery& query) override;
  Result<std::int64_t> insert_quietly(std::span<const std::string> hosts, std::string_view reason,
                                      const account::AuditEntry& audit) override;
  Result<void> announce_all() override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
