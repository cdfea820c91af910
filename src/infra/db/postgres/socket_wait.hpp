#pragma once

#include <libpq-fe.h>

#include <functional>

#include "domain/base/clock.hpp"

namespace tinyhop::db::postgres {

// Called a few times a second while the server is silent, with the time that it has been. It ends
// the wait by throwing a Failure.
using SilenceHandler = std::function<void(Duration)>;

// The waits of a non-blocking connection. Each is false if the connection is lost.

// Until all that was queued is sent. It also reads, so both ends cannot be stuck writing.
[[nodiscard]] bool await_flush(PGconn& connection, const SilenceHandler& on_silence);

// Until `PQgetResult` will not block.
[[nodiscard]] bool await_result(PGconn& connection, const SilenceHandler& on_silence);

// Whether the server has said something that libpq has not read. Does not wait.
[[nodiscard]] bool has_unread_input(PGconn& connection);

}  // namespace tinyhop::db::postgres
