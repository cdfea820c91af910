#include "infra/db/postgres/pooler.hpp"

#include <optional>
#include <string>

#include "infra/db/connection.hpp"
#include "infra/db/postgres/wire_format.hpp"

namespace tinyhop::db::postgres {
namespace {

// By the simple protocol, which prepares nothing.
std::string server_process_of(PGconn& connection, const SilenceHandler& on_silence) {
  const auto require = [](bool connected) {
    if (!connected) throw Failure(Failure::Kind::unavailable, "the connection was lost");
  };
  require(PQsendQuery(&connection, "SELECT pg_backend_pid()") == 1);
  std::optional<std::string> process;
  while (true) {
    require(await_result(connection, on_silence));
    const ResultHandle result(PQgetResult(&connection), PQclear);
    if (!result) break;
    if (PQntuples(result.get()) != 1) throw failure_of(*result);
    process = PQgetvalue(result.get(), 0, 0);
  }
  require(process.has_value());
  return *process;
}

}  // namespace

// A pooler does not tell its mode, but it shows: in session mode, each client keeps one server
// process and no two have the same. Any other pool hands out either the process that was used last,
// which both clients then see, or its processes in turn, so that one client sees two.
void require_own_session(PGconn& connection, const std::function<Handle()>& dial_another,
                         const SilenceHandler& on_silence) {
  constexpr int rounds = 4;  // So that other clients' traffic cannot hide it by chance.
  const std::string own = server_process_of(connection, on_silence);
  // A pooler makes up the number that it announces.
  if (own == std::to_string(PQbackendPID(&connection))) return;

  const Handle another = dial_another();
  const std::string other = server_process_of(*another, on_silence);
  const auto stays = [&](PGconn& client, const std::string& process) {
    return server_process_of(client, on_silence) == process &&
           server_process_of(client, on_silence) == process;
  };
  for (int round = 0; round < rounds; ++round) {
    if (own != other && stays(connection, own) && stays(*another, other)) continue;
    throw Failure(Failure::Kind::unavailable,
                  "it is behind a pooler in transaction or statement mode; connect to PostgreSQL "
                  "itself, or set PgBouncer's pool_mode to session for this database");
  }
}

}  // namespace tinyhop::db::postgres
