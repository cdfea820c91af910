#include "infra/db/repos/abuse/db_report_repo.hpp"

#include <array>

#include "infra/db/page_reader.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

using abuse::Report;

std::string select_reports(std::string_view which) {
  return R"(SELECT reports.id, reports.state, reports.reason, reports.created_at,
                   links.id, links.code, links.domain, links.target, accounts.name
            FROM reports
            JOIN links ON links.id = reports.link_id
            LEFT JOIN accounts ON accounts.id = links.owner_id )" +
         std::string(which);
}

Report read_report(const Row& row) {
  return {.id = row.integer(0),
          .state = row.get<abuse::ReportState>(1),
          .reason = row.get<std::string>(2),
          .created_at = row.get<Instant>(3),
          .link = row.get<LinkId>(4),
          .key = link::LinkKey(row.text(5), row.text(6)),
          .target = row.get<std::string>(7),
          .owner = row.get<std::string>(8)};
}

}  // namespace

Result<void> DbReportRepo::insert(LinkId link, std::string_view reason, Instant at) {
  return database_.write([&](Transaction& transaction) -> Result<void> {
    for (int slot = 0; slot < max_open_per_link; ++slot) {
      const std::int64_t inserted = transaction.sql.run(
          R"(INSERT INTO reports (link_id, slot, state, reason, created_at)
             VALUES ($1, $2, 0, $3, $4) ON CONFLICT DO NOTHING)",
          {link, slot, reason, at});
      if (inserted > 0) return {};
    }
    return Error{Fault::conflict, "that link has " + std::to_string(max_open_per_link) +
                                      " reports waiting for an admin already"};
  });
}

Result<Report> DbReportRepo::find(std::int64_t id) {
  return database_.read([&](Connection& sql) -> Result<Report> {
    auto report = sql.one(select_reports("WHERE reports.id = $1"), {id}, read_report);
    if (!report) return Error{Fault::not_found, "there is no such report"};
    return *std::move(report);
  });
}

Result<account::Page<Report>> DbReportRepo::list(const abuse::ReportQuery& query) {
  const PageQuery page{
      select_reports("WHERE reports.state = $1 AND reports.id < $2 ORDER BY reports.id DESC"),
      {query.state, query.before},
      static_cast<std::size_t>(query.size)};
  constexpr std::array<std::string_view, 2> large{"reason", "target"};
  const auto footprint = [](const Report& report) {
    return sizeof report + report.reason.size() + report.target.size();
  };
  return database_.read(
      [&](Connection& sql) { return read_page(sql, page, large, read_report, footprint); });
}

Result<void> DbReportRepo::close(std::int64_t id, abuse::ReportState verdict,
                                 const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<void> {
    const std::int64_t closed = transaction.sql.run(
        "UPDATE reports SET state = $2 WHERE id = $1 AND state = 0", {id, verdict});
    if (closed == 0) return Error{Fault::conflict, "that report is closed already"};
    append_audit(transaction, audit);
    return {};
  });
}

}  // namespace tinyhop::db
