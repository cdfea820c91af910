#pragma once

#include "domain/link/code_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbCodeRepo final : public link::CodeRepo {
 public:
  explicit DbCodeRepo(Database& database) : database_(database) {}

  Result<std::optional<AccountId>> owner_of(const link::LinkKey& key) override {
    return database_.read([&](Connection& sql) {
      return sql.one("SELECT owner_id FROM codes WHERE code = $1 AND domain = $2",
                     {key.code(), key.domain()}, first_column<AccountId>);
    });
  }

 private:
  Database& database_;
};

}  // namespace tinyhop::db
