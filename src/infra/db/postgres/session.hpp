#pragma once

#include <functional>
#include <memory>

#include "infra/db/connection.hpp"
#include "infra/db/postgres/address.hpp"
#include "infra/db/postgres/socket_wait.hpp"

namespace tinyhop::db::postgres {

// What a session asks about the server behind it.
struct Supervision {
  SilenceHandler on_silence;

  // Called when the server has failed a statement for a reason of its own.
  std::function<void()> on_trouble = [] {};

  // Whether the server is still the one to talk to.
  std::function<bool()> is_current = [] { return true; };
};

// A Connection on libpq's pipeline mode. It blocks only where `supervision` can end the wait.
std::unique_ptr<Connection> start_session(Handle handle, Supervision supervision);

}  // namespace tinyhop::db::postgres
