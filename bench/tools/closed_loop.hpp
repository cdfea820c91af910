#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tools/program.hpp"

// HTTP load on 127.0.0.1, in which a connection sends again as soon as it has been answered.
namespace tinyhop::bench {

struct Reply {
  int status = 0;
  std::string_view location;
  std::string_view body;
};

// What to ask, and what the answers must be.
class Workload {
 public:
  virtual ~Workload() = default;

  // Appends a request and returns a ticket that `is_right` will know it by, unless none is left.
  virtual std::optional<std::size_t> ask(std::string& output) = 0;

  virtual bool is_right(std::size_t ticket, const Reply& reply) = 0;
};

struct LoadShape {
  explicit LoadShape(const Arguments& arguments)
      : port(arguments.integer("port")),
        seconds(arguments.number("seconds")),
        connections(arguments.integer("connections")),
        depth(arguments.integer("depth")),
        rate(arguments.number("rate")),
        reconnect(arguments.integer("reconnect") != 0),
        shares_cores(arguments.integer("shares_cores") != 0),
        tls_name(arguments.text("tls_name")) {
    if (!tls_name.empty() && !reconnect) throw std::runtime_error("tls_name needs reconnect=1");
  }

  // The lines that follow a request's target.
  [[nodiscard]] std::string version_and_host() const {
    const auto host = tls_name.empty() ? "127.0.0.1:" + std::to_string(port) : tls_name;
    return " HTTP/1.1\r\nHost: " + host + "\r\n" + (reconnect ? "Connection: close\r\n" : "");
  }

  int port;
  double seconds;
  int connections;
  int depth;          // Requests sent in one write. Latency is that of the whole batch.
  double rate;        // Unless 0, so many writes a second. Latency counts from when each was due.
  bool reconnect;     // A new connection for each request.
  bool shares_cores;  // With the server.
  std::string tls_name;  // Unless empty, each connection asks for this name by TLS.
};

// Runs until the time or the workload is used up and every request is answered. Returns `count`,
// `seconds` and `p99_us` as JSON. Throws at the first wrong or missing reply.
std::string run_closed_loop(const LoadShape& shape, Workload& workload);

}  // namespace tinyhop::bench
