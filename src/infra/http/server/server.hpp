#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>

#include "domain/base/clock.hpp"
#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/http/handler.hpp"
#include "infra/http/server/transport.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::http {

struct Endpoint {
  std::string host;  // An IP address, without brackets.
  std::uint16_t port = 0;

  // Reads `127.0.0.1:8080`, `[::1]:8080` or `localhost:8080`.
  static Result<Endpoint> parse(std::string_view text);

  [[nodiscard]] bool is_wildcard() const;
  [[nodiscard]] std::string to_string() const;
};

struct ServerOptions {
  std::size_t threads = 1;
  std::size_t max_connections = 50'000;
  // Each of these takes many times the memory of a plain connection.
  std::size_t max_encrypted_connections = 10'000;
  std::size_t max_handshakes = 1024;
  // The descriptors that clients may take. Fewer connections are allowed if this has no room.
  std::size_t max_sockets = std::numeric_limits<std::size_t>::max();
  std::size_t max_header_size = std::size_t{64} * 1024;  // With the request line.
  std::size_t max_header_count = 100;
  std::size_t max_body_size = std::size_t{4} * 1024 * 1024;
  // Of requests partly received or pipelined, over all connections. Several times `max_body_size`.
  std::size_t max_buffered_bytes = std::size_t{64} * 1024 * 1024;
  // Of replies that wait for their clients to read, over all connections.
  std::size_t max_unsent_bytes = std::size_t{128} * 1024 * 1024;
  Duration request_timeout = std::chrono::seconds(30);  // To send a request, or to take a reply.
  Duration answer_timeout = std::chrono::minutes(5);    // For a Deferred to be answered.
  Duration idle_timeout = std::chrono::seconds(650);
  Duration shutdown_timeout = std::chrono::seconds(20);
  // Whose share of memory a request counts against. Its headers may not have arrived yet.
  std::function<IpAddress(const Request&)> client_of = &Request::peer;

  // For turning clients away.
  [[nodiscard]] std::size_t spare_sockets() const {
    return std::clamp<std::size_t>(max_sockets / 4, 2, 512);
  }

  [[nodiscard]] std::size_t connections_allowed() const {
    return std::min(max_connections, max_sockets - spare_sockets());
  }
};

// An HTTP/1.1 server with one event loop per thread.
class Server {
 public:
  Server(const ServerOptions& options, Log& log);
  ~Server();

  struct Listener {
    std::size_t id;
    Endpoint endpoint;  // With the port that the system chose, if 0 was asked for.
  };

  // For a listener whose clients cannot do without a handshake: a connection is then accepted with
  // its first bytes, which saves the loop a turn.
  enum class Accept { at_once, with_data };

  // Fails if the address is taken, even by another tinyhop. Clients queue up until `start`.
  Result<Listener> bind(const Endpoint& endpoint, Accept accept = Accept::at_once);

  // Gives a listener its handler, which must live until `stop` returns. Call before `start`.
  void attach(const Listener& listener, Handler& handler,
              TransportFactory make_transport = plain_transport);

  void start();

  // Safe from any thread.
  void measure(telemetry::Snapshot& snapshot) const;

  // Stops accepting, finishes the requests in flight or gives up on them after `shutdown_timeout`,
  // and joins the loops. A Deferred may still be answered or dropped later, to no effect.
  void stop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tinyhop::http
