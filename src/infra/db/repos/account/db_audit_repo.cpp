#include "infra/db/repos/account/db_audit_repo.hpp"

#include <array>

#include "infra/db/page_reader.hpp"

namespace tinyhop::db {
namespace {

account::AuditRecord read_audit_record(const Row& row) {
  return {row.integer(0),
          {.at = row.get<Instant>(1),
           .actor = row.get<std::string>(2),
           .action = row.get<std::string>(3),
           .subject = row.get<std::string>(4),
           .detail = row.get<std::string>(5),
           .link = row.get<LinkId>(6)}};
}

}  // namespace

Result<account::Page<account::AuditRecord>> DbAuditRepo::list(const account::AuditQuery& query) {
  std::string select =
      "SELECT id, made_at, actor, action, subject, detail, link_id FROM audit_log WHERE id < $1";
  Params params{query.before};
  // Only the filters in use are named, so that the planner can pick their index.
  const auto filter = [&](const std::string& column, const std::string& wanted) {
    if (wanted.empty()) return;
    params.emplace_back(wanted);
    select += " AND " + column + " = $" + std::to_string(params.size());
  };
  filter("actor", query.actor);
  filter("action", query.action);
  filter("subject", query.subject);
  select += " ORDER BY id DESC";

  constexpr std::array<std::string_view, 1> large{"detail"};
  const auto footprint = [](const account::AuditRecord& record) {
    return sizeof record + record.entry.detail.size();
  };
  return database_.read([&](Connection& sql) {
    return read_page(sql, {select, params, static_cast<std::size_t>(query.size)}, large,
                     read_audit_record, footprint);
  });
}

}  // namespace tinyhop::db
