#pragma once

#include "domain/abuse/report_repo.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbReportRepo final : public abuse::ReportRepo {
 public:
  explicit DbReportRepo(Database& database) : database_(database) {}

  Result<void> insert(LinkId link, std::string_view reason, Instant at,
                      std::optional<std::int64_t> form_digest) override;
  Result<abuse::Report> find(std::int64_t id) override;
  Result<account::Page<abuse::Report>> list(const abuse::ReportQuery& query) override;
  Result<void> close(std::int64_t id, abuse::ReportState verdict,
                     const account::AuditEntry& audit) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
