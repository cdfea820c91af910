#pragma once

#include "domain/keygen/pool_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbPoolRepo final : public keygen::PoolRepo {
 public:
  explicit DbPoolRepo(Database& database) : database_(database) {}

  Result<std::int64_t> add(std::span<const keygen::PooledCode> codes) override;
  Result<std::vector<keygen::PooledCode>> claim(std::int64_t count) override;
  Result<std::vector<keygen::PooledCode>> not_taken(
      std::span<const keygen::PooledCode> codes) override;
  Result<std::int64_t> size(std::int64_t at_most) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
