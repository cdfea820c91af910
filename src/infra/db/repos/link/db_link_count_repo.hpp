#pragma once

#include "domain/keygen/hash_generator.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbLinkCountRepo final : public keygen::LinkCountRepo {
 public:
  explicit DbLinkCountRepo(Database& database) : database_(database) {}

  // Ids count up from 1 with few gaps, and the greatest is one probe of the primary key.
  Result<std::int64_t> estimate() override {
    return database_.read([](Connection& sql) {
      return sql.one("SELECT max(id) FROM links", {}, first_column<std::int64_t>).value_or(0);
    });
  }

 private:
  Database& database_;
};

}  // namespace tinyhop::db
