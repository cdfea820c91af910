#include "infra/db/postgres/socket_wait.hpp"

#include <openssl/ssl.h>
#include <poll.h>

namespace tinyhop::db::postgres {
namespace {

// libpq may take only the start of a TLS record, and OpenSSL then holds the rest while the socket
// is quiet. PostgreSQL's own records always fit, but those of a proxy that ends TLS are larger.
bool is_ready(PGconn& connection, short events, Duration patience) {
  const auto* tls = static_cast<const SSL*>(PQsslStruct(&connection, "OpenSSL"));
  if (tls != nullptr && SSL_pending(tls) > 0) return true;
  pollfd socket{PQsocket(&connection), events, 0};
  return poll(&socket, 1, static_cast<int>(patience.count())) != 0;
}

// It reads after a silence too, in case a library other than OpenSSL holds input back.
bool read_until(PGconn& connection, short events, const SilenceHandler& on_silence, auto is_done) {
  constexpr Duration slice = std::chrono::milliseconds(100);
  for (Duration silence{}; !is_done();) {
    if (PQsocket(&connection) < 0) return false;
    silence = is_ready(connection, events, slice) ? Duration::zero() : silence + slice;
    if (silence != Duration::zero()) on_silence(silence);
    if (PQconsumeInput(&connection) != 1) return false;
  }
  return true;
}

}  // namespace

bool await_flush(PGconn& connection, const SilenceHandler& on_silence) {
  int left = 0;
  const auto is_done = [&] {
    left = PQflush(&connection);
    return left <= 0;
  };
  return read_until(connection, POLLIN | POLLOUT, on_silence, is_done) && left == 0;
}

bool await_result(PGconn& connection, const SilenceHandler& on_silence) {
  return read_until(connection, POLLIN, on_silence, [&] { return PQisBusy(&connection) == 0; });
}

bool has_unread_input(PGconn& connection) {
  return is_ready(connection, POLLIN, Duration::zero());
}

}  // namespace tinyhop::db::postgres
