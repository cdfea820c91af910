#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <string>

#include "infra/http/server/server.hpp"
#include "support/allocations.hpp"
#include "support/fakes.hpp"
#include "support/results.hpp"

namespace tinyhop::testing {

// A running HTTP server on a free loopback port, whose handler does what the path says.
// Any other path is echoed as "METHOD path query body".
class ScriptedServer final : private http::Handler {
 public:
  static constexpr std::size_t large_size = std::size_t{256} * 1024;

  explicit ScriptedServer(const http::ServerOptions& options = {}, std::uint16_t wanted_port = 0,
                          http::TransportFactory make_transport = http::plain_transport)
      : server_(options, log) {
    const auto listener = must(server_.bind({"127.0.0.1", wanted_port}));
    port = listener.endpoint.port;
    server_.attach(listener, *this, std::move(make_transport));
    server_.start();
  }
  ~ScriptedServer() override { stop(); }

  void stop() { server_.stop(); }

  static std::string get(const std::string& target, const std::string& headers = "") {
    return "GET " + target + " HTTP/1.1\r\nHost: h\r\n" + headers + "\r\n";
  }

  static std::string post(const std::string& target, const std::string& headers) {
    return "POST " + target + " HTTP/1.1\r\nHost: h\r\n" + headers + "\r\n";
  }

  static std::string upload(std::size_t size, const std::string& target = "/") {
    return post(target, "Content-Length: " + std::to_string(size) + "\r\n");
  }

  static http::Response echo(const http::Request& request) {
    http::Response response;
    for (const auto& [name, value] : request.headers) {
      response.headers.emplace_back("Saw-" + std::string(name), value);
    }
    response.body = ascii::join(
        std::array{name_of(request.method), request.path, request.query, request.body}, " ");
    return response;
  }

  // Waits for the oldest request for `/defer`.
  http::Deferred next_deferred() {
    const bool arrived = eventually([&] {
      const std::scoped_lock lock(mutex_);
      return !deferred_.empty();
    });
    if (!arrived) throw std::runtime_error("no request was deferred");
    const std::scoped_lock lock(mutex_);
    http::Deferred oldest = std::move(deferred_.front());
    deferred_.pop_front();
    return oldest;
  }

  RecordingLog log;
  std::uint16_t port = 0;
  std::atomic<std::size_t> handled = 0;
  std::atomic<std::size_t> loop_allocations = 0;  // In all, as of the latest request.
  std::atomic<std::size_t> defer_allocations = 0;

 private:
  void handle(const http::Request& request, http::Exchange& exchange) override {
    ++handled;
    loop_allocations = allocations_on_this_thread();
    const std::string_view path = request.path;
    if (path == "/redirect") return exchange.redirect(302, "https://example.com/a?b#c");
    if (path == "/split-redirect") return exchange.redirect(302, "/a\r\nSet-Cookie: b");
    if (path == "/split") {
      return exchange.send({200,
                            {{"Value", "a\r\n\r\nHTTP/1.1 200 OK\nSet-Cookie: b"},
                             {"Name\r\nSet-Cookie", "c"},
                             {"content-length", "0"}},
                            "body"});
    }
    if (path == "/status") return exchange.send({std::stoi(std::string(request.query)), {}, "x"});
    if (path == "/large") {
      return exchange.send({200, {{"Query", std::string(request.query)}}, large_body_});
    }
    if (path == "/peer") {
      return exchange.send({200, {}, {request.peer.bytes.begin(), request.peer.bytes.end()}});
    }
    if (path == "/throw") throw std::runtime_error("scripted failure");
    if (path == "/ignore") return;
    if (path == "/defer") return hold(exchange);
    exchange.send(echo(request));
    if (path == "/twice") exchange.send({});
  }

  [[nodiscard]] http::Response refusal(int status, std::string_view detail) const override {
    return {status, {}, std::string(detail)};
  }

  void hold(http::Exchange& exchange) {
    const std::size_t before = allocations_on_this_thread();
    http::Deferred deferred = exchange.defer();
    defer_allocations = allocations_on_this_thread() - before;
    const std::scoped_lock lock(mutex_);
    deferred_.push_back(std::move(deferred));
  }

  std::string large_body_ = std::string(large_size, 'x');
  std::mutex mutex_;
  std::deque<http::Deferred> deferred_;  // Guarded by `mutex_`.
  http::Server server_;
};

}  // namespace tinyhop::testing
