#pragma once

#include <atomic>
#include <cstddef>

#include "infra/http/server/quota.hpp"
#include "infra/http/server/refusal_tally.hpp"
#include "infra/http/server/server.hpp"

namespace tinyhop::http {

// What the clients of all loops share.
struct Shares {
  Shares(const ServerOptions& options, Log& log)
      : connections(options.connections_allowed()),
        encrypted(options.max_encrypted_connections),
        handshakes(options.max_handshakes),
        leaving(options.spare_sockets() / 2),
        received_bytes(options.max_buffered_bytes),
        unsent_bytes(options.max_unsent_bytes),
        refused_connections("connections", log),
        refused_received("received", log),
        refused_unsent("unsent", log) {}

  void measure(telemetry::Snapshot& snapshot) const {
    constexpr telemetry::Metric open{"http.server.open_connections", telemetry::Metric::Kind::level,
                                     "{connection}", "Open connections on all listeners."};
    snapshot.add(open, connections.used());
    for (const RefusalTally* tally : {&refused_connections, &refused_received, &refused_unsent}) {
      tally->measure(snapshot);
    }
  }

  Quota connections;
  Quota encrypted;
  Quota handshakes;
  Quota leaving;  // Connections past the limit, which stay open to deliver their last response.
  Quota received_bytes;
  Quota unsent_bytes;

  RefusalTally refused_connections;
  RefusalTally refused_received;
  RefusalTally refused_unsent;

  // With those that are on their way to a loop, or have yet to hear that they must go.
  std::atomic<std::size_t> open_sockets = 0;
};

}  // namespace tinyhop::http
