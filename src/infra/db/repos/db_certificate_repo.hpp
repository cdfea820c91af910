#pragma once

#include "domain/certificate/certificate.hpp"
#include "infra/db/database.hpp"

namespace tinyhop::db {

class DbCertificateRepo final : public certificate::CertificateRepo {
 public:
  explicit DbCertificateRepo(Database& database) : database_(database) {}

  Result<std::vector<certificate::Certificate>> all() override;
  Result<std::optional<certificate::Certificate>> find(std::string_view name) override;
  Result<std::optional<std::string>> proof_for(std::string_view token) override;
  Result<bool> put(certificate::Certificate& certificate,
                   const std::optional<account::AuditEntry>& audit) override;
  Result<void> remove(const certificate::Certificate& certificate) override;

 private:
  Database& database_;
};

}  // namespace tinyhop::db
