#include "infra/db/repos/db_secret_repo.hpp"

#include "domain/base/ascii.hpp"

namespace tinyhop::db {

Result<std::string> DbSecretRepo::secret(std::string_view name) {
  return secret(name, [&] { return random_.base62(length); });
}

Result<std::string> DbSecretRepo::secret(std::string_view name,
                                         const std::function<std::string()>& make) {
  const auto find = [&](Connection& sql) {
    return sql.one("SELECT value FROM secrets WHERE name = $1", {name}, first_column<std::string>);
  };
  if (auto known = TRY(database_.read(find))) return std::move(*known);
  return database_.write([&](Transaction& transaction) {
    transaction.sql.run("INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                        {name, make()});
    return find(transaction.sql).value();
  });
}

Result<std::map<std::int64_t, std::string>> DbSecretRepo::numbered(std::string_view prefix) {
  return database_.read([&](Connection& sql) {
    std::map<std::int64_t, std::string> found;
    sql.run("SELECT name, value FROM secrets", {}, [&](const Row& row) {
      if (!row.text(0).starts_with(prefix)) return;
      const auto number = ascii::to_integer<std::int64_t>(row.text(0).substr(prefix.size()));
      if (number) found.emplace(*number, row.text(1));
    });
    return found;
  });
}

}  // namespace tinyhop::db
