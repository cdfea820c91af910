#include "infra/db/repos/db_certificate_repo.hpp"

#include "infra/db/repos/account/audit_table.hpp"

namespace tinyhop::db {
namespace {

using certificate::Certificate;

// In the order of `read_certificate` and `values_of`.
const std::string certificate_columns = R"(
    name, version,
    chain, private_key, valid_from, valid_until, authority, received_at,
    order_url, order_key, token, proof, is_proof_offered, placed_at,
    refusals, outages, error, next_at, allowed_at)";

Certificate read_certificate(const Row& row) {
  const auto text = [&](int column) { return row.get<std::string>(column); };
  const auto time = [&](int column) { return row.get<Instant>(column); };
  Certificate read{text(0), row.integer(1)};
  if (!row.text(2).empty()) read.issued = {text(2), text(3), {time(4), time(5)}, text(6), time(7)};
  if (!row.text(8).empty()) {
    read.order = {text(8), text(9), text(10), text(11), row.get<bool>(12), time(13)};
  }
  read.attempts = {row.integer(14), row.integer(15), text(16), time(17), time(18)};
  return read;
}

Params values_of(const Certificate& stored) {
  static const certificate::Issued no_issue{};
  static const certificate::Order no_order{};
  const certificate::Issued& issued = stored.issued ? *stored.issued : no_issue;
  const certificate::Order& order = stored.order ? *stored.order : no_order;
  const certificate::Attempts& attempts = stored.attempts;
  // clang-format off
  return {
      stored.name, stored.version + 1,
      issued.chain, issued.key, issued.validity.from, issued.validity.until, issued.authority,
      issued.received_at,
      order.url, order.key, order.token, order.proof, order.is_proof_offered, order.placed_at,
      attempts.refusals, attempts.outages, attempts.error, attempts.next_at, attempts.allowed_at};
  // clang-format on
}

bool delete_unchanged(Transaction& transaction, const Certificate& certificate) {
  return transaction.sql.run("DELETE FROM certificates WHERE name = $1 AND version = $2",
                             {certificate.name, certificate.version}) == 1;
}

}  // namespace

Result<std::vector<Certificate>> DbCertificateRepo::all() {
  return database_.read([](Connection& sql) {
    return sql.all("SELECT " + certificate_columns + " FROM certificates", {}, read_certificate);
  });
}

Result<std::optional<Certificate>> DbCertificateRepo::find(std::string_view name) {
  return database_.read([&](Connection& sql) {
    return sql.one("SELECT " + certificate_columns + " FROM certificates WHERE name = $1", {name},
                   read_certificate);
  });
}

// `token <> ''` is the condition of the index.
Result<std::optional<std::string>> DbCertificateRepo::proof_for(std::string_view token) {
  return database_.read([&](Connection& sql) {
    return sql.one("SELECT proof FROM certificates WHERE token <> '' AND token = $1 LIMIT 1",
                   {token}, first_column<std::string>);
  });
}

Result<bool> DbCertificateRepo::put(Certificate& certificate,
                                    const std::optional<account::AuditEntry>& audit) {
  const bool is_stored = TRY(database_.write([&](Transaction& transaction) {
    if (certificate.version > 0 && !delete_unchanged(transaction, certificate)) return false;
    const std::int64_t inserted =
        transaction.sql.run("INSERT INTO certificates (" + certificate_columns + R"()
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)
         ON CONFLICT DO NOTHING)",
                            values_of(certificate));
    if (inserted == 0) return false;
    transaction.changes.push_back({Change::Topic::certificate, certificate.name});
    if (audit) append_audit(transaction, *audit);
    return true;
  }));
  if (is_stored) ++certificate.version;
  return is_stored;
}

Result<void> DbCertificateRepo::remove(const Certificate& certificate) {
  return database_.write([&](Transaction& transaction) {
    delete_unchanged(transaction, certificate);
    transaction.changes.push_back({Change::Topic::certificate, certificate.name});
  });
}

}  // namespace tinyhop::db
