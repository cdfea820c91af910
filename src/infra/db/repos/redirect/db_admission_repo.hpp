#pragma once

#include "domain/redirect/link_guard.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbAdmissionRepo final : public redirect::AdmissionRepo {
 public:
  explicit DbAdmissionRepo(Database& database) : database_(database) {}

  Result<std::int64_t> used(LinkId link) override;
  Result<bool> has_admitted(LinkId link, const redirect::SentForm& form) override;
  Result<redirect::Admission> use_one(LinkId link, std::int64_t most,
                                      const std::optional<redirect::SentForm>& form) override;

  // Drops the forms that have lapsed.
  Result<void> forget_forms(Instant now);

 private:
  Database& database_;
};

}  // namespace tinyhop::db
