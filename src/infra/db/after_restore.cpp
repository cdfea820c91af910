#include "infra/db/after_restore.hpp"

#include <algorithm>

#include "domain/link/link.hpp"
#include "infra/db/repos/account/audit_table.hpp"
#include "infra/db/repos/db_secret_repo.hpp"
#include "infra/db/sqlite/sqlite_backup.hpp"

namespace tinyhop::db {
namespace {

std::int64_t number_from(Connection& sql, std::string_view query, const Params& params = {}) {
  return sql.one(query, params, first_column<std::int64_t>).value_or(0);
}

std::optional<Instant> last_known_time(Connection& sql) {
  const auto made_at = [&](std::string_view query) {
    return sql.one(query, {}, first_column<Instant>);
  };
  return std::max({time_of_backup(sql),
                   made_at("SELECT made_at FROM changes ORDER BY position DESC LIMIT 1"),
                   made_at("SELECT made_at FROM audit_log ORDER BY id DESC LIMIT 1")});
}

// More than any fleet issues in that time. It grows with the time, so a second restore of one
// backup also passes all that was issued after the first.
std::int64_t most_issued_in(Duration time) {
  constexpr std::int64_t per_millisecond = 100;
  return (time + std::chrono::minutes(1)).count() * per_millisecond;
}

// Returns how far they went, or 0 if none is in use.
std::int64_t advance_generators(Connection& sql, const AfterRestore& plan, Duration age) {
  // Numbers are claimed in blocks that grow eightfold, and part of each can go unused.
  constexpr std::int64_t numbers_per_link = 10;
  // A generator strides over a run of imported codes, by up to twice its length.
  const std::int64_t strides = 2 * number_from(sql, "SELECT count(*) FROM codes");
  const std::int64_t gap =
      strides + (plan.links_since ? *plan.links_since * numbers_per_link : most_issued_in(age));
  if (!plan.counter.empty()) {
    sql.run("INSERT INTO counters (name, claimed) VALUES ($1, 0) ON CONFLICT DO NOTHING",
            {plan.counter});
  }
  sql.run("DELETE FROM code_pool");
  if (plan.recycles_codes) {
    sql.run("UPDATE links SET changed_at = $1 WHERE state = $2 AND has_generated_code = 1",
            {plan.now, link::State::retired});
  }
  sql.run("UPDATE counters SET claimed = claimed + $1 WHERE name LIKE 'codes.%'", {gap});
  for (const auto& [name, claimed] : plan.replaced) {
    sql.run("UPDATE counters SET claimed = $2 WHERE name = $1 AND claimed < $2", {name, claimed});
  }
  return plan.counter.empty() ? 0 : gap;
}

void advance_accounts(Connection& sql, Duration age) {
  const std::int64_t gap = most_issued_in(age) / 1000;
  if (sql.engine() == Engine::postgres) {
    sql.run(R"(SELECT setval(name, nextval(name) + $1)
               FROM pg_get_serial_sequence('accounts', 'id') AS name)",
            {gap});
  } else if (sql.run("UPDATE sqlite_sequence SET seq = seq + $1 WHERE name = 'accounts'", {gap}) ==
             0) {
    sql.run("INSERT INTO sqlite_sequence (name, seq) VALUES ('accounts', $1)", {gap});
  }
}

// Searches rely on links' ids being dense, so the ids go on, and their tokens get a new secret.
void renew_manage_tokens(Connection& sql, Random& random) {
  const std::int64_t first_link =
      number_from(sql, R"(INSERT INTO counters (name, claimed) VALUES ('link', 1)
              ON CONFLICT (name) DO UPDATE SET claimed = counters.claimed + 1 RETURNING claimed)");
  sql.run("INSERT INTO secrets (name, value) VALUES ($1, $2)",
          {"manage_tokens." + std::to_string(first_link), random.base62(DbSecretRepo::length)});
}

Result<Restored> skip_in(Connection& sql, Random& random, const AfterRestore& plan) {
  constexpr std::chrono::years unknown_age(1);
  sql.begin_write();
  Restored restored{number_from(sql, "SELECT count(*) FROM links WHERE state NOT IN ($1, $2)",
                                {link::State::deleted, link::State::purged}),
                    last_known_time(sql)};
  const Duration age = plan.now - restored.as_of.value_or(plan.now - unknown_age);
  if (age < -std::chrono::minutes(1) && !plan.links_since) {
    return Error{Fault::conflict,
                 "the backup is from later than this machine's clock says; set the clock, or give "
                 "--links-since"};
  }
  restored.skipped_codes = advance_generators(sql, plan, std::max(age, Duration()));
  advance_accounts(sql, std::max(age, Duration()));
  renew_manage_tokens(sql, random);
  // The original may live on, as in a drill, and its backups are not this copy's to remove.
  sql.run("DELETE FROM secrets WHERE name = 'backups'");
  Transaction transaction{sql};
  append_audit(transaction, account::AuditEntry::of(account::Actor::command_line(), plan.now,
                                                    "backup.restore", plan.origin));
  sql.run("COMMIT");
  return restored;
}

}  // namespace

Counters counters_of(Driver& driver) {
  Counters counters;
  try {
    driver.connect(Driver::Use::reading)
        ->run("SELECT name, claimed FROM counters WHERE name LIKE 'codes.%'", {},
              [&](const Row& row) { counters.emplace(row.text(0), row.integer(1)); });
  } catch (const Failure&) {
    return {};
  }
  return counters;
}

Result<Restored> skip_what_was_issued(Driver& driver, Random& random, const AfterRestore& plan) {
  try {
    return skip_in(*driver.connect(Driver::Use::maintenance), random, plan);
  } catch (const Failure& failure) {
    if (failure.kind() == Failure::Kind::forbidden) {
      return Error{Fault::forbidden, "must name the role that owns the tables", "database.url"};
    }
    return Error{Fault::unavailable, std::string("the database failed: ") + failure.what()};
  }
}

}  // namespace tinyhop::db
