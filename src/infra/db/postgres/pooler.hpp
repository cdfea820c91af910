#pragma once

#include <functional>

#include "infra/db/postgres/address.hpp"
#include "infra/db/postgres/socket_wait.hpp"

namespace tinyhop::db::postgres {

// Throws a Failure if `connection` leads to a pooler that lends one server session to several
// clients in turn. Prepared statements and settings would go astray there, and reach other clients,
// so this must come before any of them. It leaves nothing in any session itself.
void require_own_session(PGconn& connection, const std::function<Handle()>& dial_another,
                         const SilenceHandler& on_silence);

}  // namespace tinyhop::db::postgres
