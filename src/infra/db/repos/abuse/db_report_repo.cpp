#include "infra/db/repos/abuse/db_report_repo.hpp"

#include <array>

#include "domain/link/fields/packed_options.hpp"
#include "domain/link/footprint.hpp"
#include "infra/db/page_reader.hpp"
#include "infra/db/repos/account/audit_table.hpp"
#include "infra/db/repos/link/link_tables.hpp"

namespace tinyhop::db {
namespace {

using abuse::Report;

// Links are read one by one, as Citus cannot be relied on for an outer join to them.
std::string select_reports(std::string_view which) {
  return R"(SELECT reports.id, state, reason, reports.created_at, link_id, last_code, last_domain,
                   accounts.name, target, options
            FROM reports LEFT JOIN accounts ON accounts.id = last_owner_id )" +
         std::string(which);
}

Report read_report(const Row& row) {
  Report report{.id = row.integer(0),
                .state = row.get<abuse::ReportState>(1),
                .reason = row.get<std::string>(2),
                .created_at = row.get<Instant>(3),
                .link = row.get<LinkId>(4),
                .key = link::LinkKey(row.text(5), row.text(6)),
                .owner = row.get<std::string>(7)};
  if (!row.text(8).empty()) {
    report.reported = link::destinations_of(url::Target::trusted(row.get<std::string>(8)),
                                            link::unpack_options(row.blob(9)));
  }
  return report;
}

void add_current_link(Connection& sql, Report& report) {
  report.current = LinkTables::load(sql, report.link);
  if (!report.current) return;
  report.key = report.current->key;
  report.owner = report.current->owner.name;
}

std::size_t report_footprint(const Report& report) {
  std::size_t bytes = sizeof report + report.reason.size();
  for (const link::Destination& one : report.reported) bytes += sizeof one + one.url.url().size();
  return report.current ? bytes + link::footprint_of(*report.current) : bytes;
}

}  // namespace

Result<void> DbReportRepo::insert(LinkId link, std::string_view reason, Instant at,
                                  std::optional<std::int64_t> form_digest) {
  return database_.write([&](Transaction& transaction) -> Result<void> {
    Connection& sql = transaction.sql;
    // Holds the row, so that neither a purge nor this report's repeat comes in between.
    sql.run("UPDATE links SET changed_at = changed_at WHERE id = $1", {link});
    const std::optional<link::Link> reported = LinkTables::load(sql, link);
    if (!reported) return Error{Fault::gone, "that link has been deleted"};
    if (sql.one("SELECT id FROM reports WHERE link_id = $1 AND form_digest = $2",
                {link, form_digest}, first_column<std::int64_t>)) {
      return {};
    }
    const link::Options& all = reported->options;
    const std::string options = link::pack_options(
        {.fallback = all.fallback, .rules = all.rules, .variants = all.variants});
    for (int slot = 0; slot < max_open_per_link; ++slot) {
      const std::int64_t inserted = sql.run(
          R"(INSERT INTO reports (link_id, slot, state, reason, created_at, form_digest, target,
                                  options)
             VALUES ($1, $2, 0, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING)",
          {link, slot, reason, at, form_digest, reported->target.url(),
           options.empty() ? Value(std::nullopt) : Value(Blob{options})});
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
    add_current_link(sql, *report);
    return *std::move(report);
  });
}

Result<account::Page<Report>> DbReportRepo::list(const abuse::ReportQuery& query) {
  const PageQuery stored{
      select_reports("WHERE state = $1 AND reports.id < $2 ORDER BY reports.id DESC"),
      {query.state, query.before},
      static_cast<std::size_t>(query.size)};
  constexpr std::array<std::string_view, 3> large{"reason", "target", "options"};
  return database_.read([&](Connection& sql) {
    account::Page<Report> page = read_page(sql, stored, large, read_report, report_footprint);
    auto end = page.items.begin();
    for (std::size_t bytes = 0; end != page.items.end() && bytes < stored.bytes; ++end) {
      add_current_link(sql, *end);
      bytes += report_footprint(*end);
    }
    if (end != page.items.end()) page.has_more = true;
    page.items.erase(end, page.items.end());
    return page;
  });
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
