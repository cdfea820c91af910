#pragma once

#include "domain/redirect/link_guard.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbAdmissionRepo final : public redirect::AdmissionRepo {
 public:
  explicit DbAdmissionRepo(Database& database) : database_(database) {}

  Result<std::int64_t> used(LinkId link) override {
    return database_.read([&](Connection& sql) {
      constexpr std::string_view query = "SELECT visits_used FROM link_totals WHERE link_id = $1";
      return sql.one(query, {link}, first_column<std::int64_t>).value_or(0);
    });
  }

  Result<bool> use_one(LinkId link, std::int64_t most) override {
    return database_.write([&](Transaction& transaction) {
      return transaction.sql.run(R"(UPDATE link_totals SET visits_used = visits_used + 1
                                    WHERE link_id = $1 AND visits_used < $2)",
                                 {link, most}) == 1;
    });
  }

 private:
  Database& database_;
};

}  // namespace tinyhop::db
