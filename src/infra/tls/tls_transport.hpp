#pragma once

#include "infra/http/server/transport.hpp"
#include "infra/tls/handshakes.hpp"

namespace tinyhop::tls {

// TLS over the transports that `wire` makes. `handshakes` must outlive the connections.
http::TransportFactory transports(Handshakes& handshakes,
                                  http::TransportFactory wire = http::plain_transport);

}  // namespace tinyhop::tls
