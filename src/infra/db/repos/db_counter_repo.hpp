#pragma once

#include "domain/base/sequence.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbCounterRepo final : public CounterRepo {
 public:
  explicit DbCounterRepo(Database& database) : database_(database) {}

  Result<std::int64_t> claim(std::string_view name, std::int64_t count) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
