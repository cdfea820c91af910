#pragma once

#include "domain/abuse/restriction_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbRestrictionRepo final : public abuse::RestrictionRepo {
 public:
  explicit DbRestrictionRepo(Database& database) : database_(database) {}

  Result<abuse::HostSet> banned_hosts() override;
  Result<bool> is_banned(std::string_view host) override;
  Result<std::vector<AccountId>> suspended_accounts() override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
