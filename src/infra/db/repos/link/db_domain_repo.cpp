#include "infra/db/repos/link/db_domain_repo.hpp"

#include "domain/link/link.hpp"
#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

domains::Domain read_domain(const Row& row) {
  const auto target = [&](int column) -> std::optional<url::Target> {
    if (row.is_null(column)) return std::nullopt;
    return url::Target::trusted(row.get<std::string>(column));
  };
  return {row.get<std::string>(0), target(1), target(2)};
}

Value url_or_null(const std::optional<url::Target>& target) {
  return target ? Value(target->url()) : Value(std::nullopt);
}

}  // namespace

Result<std::vector<domains::Domain>> DbDomainRepo::all() {
  return database_.read([](Connection& sql) {
    return sql.all("SELECT name, root_url, not_found_url FROM domains", {}, read_domain);
  });
}

Result<void> DbDomainRepo::put(const domains::Domain& domain, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) {
    transaction.sql.run(
        R"(INSERT INTO domains (name, root_url, not_found_url) VALUES ($1, $2, $3)
           ON CONFLICT (name) DO UPDATE
           SET root_url = excluded.root_url, not_found_url = excluded.not_found_url)",
        {domain.name, url_or_null(domain.root_url), url_or_null(domain.not_found_url)});
    transaction.changes.push_back({Change::Topic::domain});
    append_audit(transaction, audit);
  });
}

Result<void> DbDomainRepo::remove(std::string_view name, const account::AuditEntry& audit) {
  return database_.admin().write([&](Transaction& transaction) -> Result<void> {
    // The first term is the condition of the index `links_by_domain`.
    const auto code = transaction.sql.one(
        "SELECT code FROM links WHERE domain <> '' AND domain = $1 AND state <> $2 LIMIT 1",
        {name, link::State::deleted}, first_column<std::string>);
    if (code) {
      return Error{Fault::conflict, "it still has links, such as \"" + *code + "\"; delete them"};
    }
    transaction.sql.run("DELETE FROM domains WHERE name = $1", {name});
    transaction.changes.push_back({Change::Topic::domain});
    append_audit(transaction, audit);
    return {};
  });
}

}  // namespace tinyhop::db
