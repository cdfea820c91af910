#pragma once

#include <functional>
#include <map>

#include "domain/base/crypto.hpp"
#include "domain/base/secret_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbSecretRepo final : public SecretRepo {
 public:
  static constexpr std::size_t length = 64;

  DbSecretRepo(Database& database, Random& random) : database_(database), random_(random) {}

  Result<std::string> secret(std::string_view name) override;

  // The same, for one that `make` draws.
  Result<std::string> secret(std::string_view name, const std::function<std::string()>& make);

  // Those whose name is `prefix` and a number, by that number.
  Result<std::map<std::int64_t, std::string>> numbered(std::string_view prefix);

 private:
  Database& database_;
  Random& random_;
};

}  // namespace tinyhop::db
