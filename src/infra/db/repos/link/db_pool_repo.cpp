#include "infra/db/repos/link/db_pool_repo.hpp"

#include <algorithm>
#include <numeric>

namespace tinyhop::db {

using keygen::PooledCode;

// The check is a read of its own, so that the write is short and touches one table.
Result<std::int64_t> DbPoolRepo::add(std::span<const PooledCode> codes) {
  const auto free = TRY(not_taken(codes));
  std::vector<Params> rows;
  rows.reserve(free.size());
  for (const PooledCode& code : free) rows.push_back({code.text, code.position});
  return database_.write([&](Transaction& transaction) {
    const auto added = transaction.sql.run_each(
        "INSERT INTO code_pool (code, position) VALUES ($1, $2) ON CONFLICT DO NOTHING", rows);
    return std::reduce(added.begin(), added.end());
  });
}

Result<std::vector<PooledCode>> DbPoolRepo::claim(std::int64_t count) {
  return database_.write([&](Transaction& transaction) {
    // Where writers run at once, each passes over the rows that another is claiming.
    const std::string locking =
        transaction.sql.engine() == Engine::postgres ? "FOR UPDATE SKIP LOCKED" : "";
    auto codes = transaction.sql.all(
        R"(WITH batch AS MATERIALIZED (
             SELECT code FROM code_pool ORDER BY position LIMIT $1 )" +
            locking + R"()
           DELETE FROM code_pool WHERE code IN (SELECT code FROM batch)
           RETURNING position, code)",
        {count},
        [](const Row& row) { return PooledCode{row.integer(0), row.get<std::string>(1)}; });
    std::ranges::sort(codes);
    return codes;
  });
}

Result<std::vector<PooledCode>> DbPoolRepo::not_taken(std::span<const PooledCode> codes) {
  std::vector<Params> texts;
  texts.reserve(codes.size());
  for (const PooledCode& code : codes) texts.push_back({code.text});
  return database_.read([&](Connection& sql) {
    std::vector<PooledCode> free;
    sql.run_each("SELECT count(*) FROM codes WHERE code = $1", texts,
                 [&](std::size_t index, const Row& row) {
                   if (row.integer(0) == 0) free.push_back(codes[index]);
                 });
    return free;
  });
}

Result<std::int64_t> DbPoolRepo::size(std::int64_t at_most) {
  return database_.read([&](Connection& sql) {
    return sql
        .one("SELECT count(*) FROM (SELECT 1 FROM code_pool LIMIT $1) AS counted", {at_most},
             first_column<std::int64_t>)
        .value_or(0);
  });
}

}  // namespace tinyhop::db
