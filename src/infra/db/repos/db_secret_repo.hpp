#pragma once

#include "domain/base/crypto.hpp"
#include "domain/base/secret_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbSecretRepo final : public SecretRepo {
 public:
  static constexpr std::size_t length = 64;

  DbSecretRepo(Database& database, Random& random) : database_(database), random_(random) {}

  Result<std::string> secret(std::string_view name) override;

 private:
  Database& database_;
  Random& random_;
};

}  // namespace tinyhop::db
