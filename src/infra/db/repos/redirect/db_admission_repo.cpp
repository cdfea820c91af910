// Whoever adds a form locks its link's row in `link_totals` first.
#include "infra/db/repos/redirect/db_admission_repo.hpp"

namespace tinyhop::db {
namespace {

using redirect::Admission;
using redirect::SentForm;

bool is_admitted(Connection& sql, LinkId link, const SentForm& form) {
  return sql
      .one(
          "SELECT link_id FROM admitted_forms WHERE link_id = $1 AND digest = $2 AND lapses_at > "
          "$3",
          {link, form.digest, form.at}, first_column<LinkId>)
      .has_value();
}

// False if it is admitted already.
bool admit_form(Connection& sql, LinkId link, const SentForm& form) {
  return sql.run(R"(INSERT INTO admitted_forms (link_id, digest, lapses_at) VALUES ($1, $2, $3)
                    ON CONFLICT (link_id, digest) DO UPDATE SET lapses_at = excluded.lapses_at
                    WHERE admitted_forms.lapses_at <= $4)",
                 {link, form.digest, form.lapses_at, form.at}) == 1;
}

}  // namespace

Result<std::int64_t> DbAdmissionRepo::used(LinkId link) {
  return database_.read([&](Connection& sql) {
    constexpr std::string_view query = "SELECT visits_used FROM link_totals WHERE link_id = $1";
    return sql.one(query, {link}, first_column<std::int64_t>).value_or(0);
  });
}

Result<bool> DbAdmissionRepo::has_admitted(LinkId link, const SentForm& form) {
  return database_.read([&](Connection& sql) { return is_admitted(sql, link, form); });
}

Result<Admission> DbAdmissionRepo::use_one(LinkId link, std::int64_t most,
                                           const std::optional<SentForm>& form) {
  return database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    const std::int64_t taken = sql.run(R"(UPDATE link_totals SET visits_used = visits_used + 1
                                          WHERE link_id = $1 AND visits_used < $2)",
                                       {link, most});
    if (taken == 0) {
      return form && is_admitted(sql, link, *form) ? Admission::repeated : Admission::used_up;
    }
    if (!form || admit_form(sql, link, *form)) return Admission::granted;
    sql.run("UPDATE link_totals SET visits_used = visits_used - 1 WHERE link_id = $1", {link});
    return Admission::repeated;
  });
}

Result<void> DbAdmissionRepo::forget_forms(Instant now) {
  // A read first, which spares an idle server the write lock.
  const auto lapsed = TRY(database_.read([&](Connection& sql) {
    return sql.one("SELECT link_id FROM admitted_forms WHERE lapses_at <= $1 LIMIT 1", {now},
                   first_column<LinkId>);
  }));
  if (!lapsed) return {};
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("DELETE FROM admitted_forms WHERE lapses_at <= $1", {now});
  });
}

}  // namespace tinyhop::db
