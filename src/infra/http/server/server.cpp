#include "infra/http/server/server.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <system_error>
#include <utility>

#include "infra/http/server/loop.hpp"

namespace tinyhop::http {
namespace {

namespace ip = boost::asio::ip;

constexpr int listen_backlog = 4096;
constexpr int accepts_per_turn = 64;  // Then the established connections get theirs.
constexpr Duration pause_for_loops = std::chrono::milliseconds(1);
constexpr Duration pause_for_system = std::chrono::milliseconds(50);

IpAddress address_of(const ip::tcp::endpoint& peer) {
  const ip::address address = peer.address();
  if (address.is_v6()) return {address.to_v6().to_bytes()};
  return {ip::make_address_v6(ip::v4_mapped, address.to_v4()).to_bytes()};
}

// SO_REUSEADDR lets a restart bind at once. SO_REUSEPORT would let a second server steal traffic.
ip::tcp::acceptor listen_on(const Endpoint& endpoint, boost::asio::io_context& context) {
  const ip::tcp::endpoint local(ip::make_address(endpoint.host), endpoint.port);
  ip::tcp::acceptor acceptor(context);
  try {
    acceptor.open(local.protocol());
  } catch (const boost::system::system_error&) {
    // `[::]` is every address, also on a machine that has only IPv4.
    if (endpoint.host != "::") throw;
    return listen_on({"0.0.0.0", endpoint.port}, context);
  }
  if (endpoint.host == "::") acceptor.set_option(ip::v6_only(false));
  acceptor.set_option(ip::tcp::acceptor::reuse_address(true));
  acceptor.set_option(ip::tcp::no_delay(true));  // Accepted sockets inherit it.
  acceptor.non_blocking(true);
  acceptor.bind(local);
  acceptor.listen(listen_backlog);
  return acceptor;
}

std::string explain(const boost::system::error_code& error) {
  if (error == boost::asio::error::address_in_use) {
    return "the address is already in use; is another server running?";
  }
  if (error != boost::asio::error::access_denied) return error.message();
  return "this user may not use that port; run tinyhop as a service with CAP_NET_BIND_SERVICE, or "
         "allow it with `sudo sysctl net.ipv4.ip_unprivileged_port_start=80`";
}

}  // namespace

// The first loop accepts for all, and deals the connections out in turn.
class Server::Impl {
 public:
  Impl(const ServerOptions& options, Log& log)
      : options_(options), log_(log), shares_(options, log) {
    for (std::size_t count = std::max<std::size_t>(options.threads, 1); count > 0; --count) {
      loops_.emplace_back(options_, shares_, log);
    }
  }

  Result<Listener> bind(const Endpoint& endpoint, Accept when) {
    boost::asio::io_context& context = loops_.front().context();
    try {
      ip::tcp::acceptor acceptor = listen_on(endpoint, context);
      const int seconds = when == Accept::with_data ? 1 : 0;
      ::setsockopt(acceptor.native_handle(), IPPROTO_TCP, TCP_DEFER_ACCEPT, &seconds,
                   sizeof seconds);
      const Endpoint bound{endpoint.host, acceptor.local_endpoint().port()};
      ports_.push_back({std::move(acceptor), boost::asio::steady_timer(context)});
      return Listener{ports_.size() - 1, bound};
    } catch (const boost::system::system_error& error) {
      const bool is_taken = error.code() == boost::asio::error::address_in_use;
      return Error{is_taken ? Fault::conflict : Fault::unavailable,
                   "cannot listen on " + endpoint.to_string() + ": " + explain(error.code())};
    }
  }

  void attach(const Listener& listener, ListenerSetup setup) {
    ports_.at(listener.id).setup = std::move(setup);
  }

  void start() {
    for (Port& port : ports_) {
      if (port.setup.handler == nullptr) throw std::logic_error("a listener has no handler");
      await_clients(port);
    }
    for (Loop& loop : loops_) loop.start();
    is_running_ = true;
  }

  void measure(telemetry::Snapshot& snapshot) const { shares_.measure(snapshot); }

  void stop() {
    if (!std::exchange(is_running_, false)) return ports_.clear();
    boost::asio::post(loops_.front().context(), [this] {
      for (Port& port : ports_) {
        accept(port, listen_backlog);  // Closing would reset the clients that are queued.
        port.acceptor.close();
      }
      for (Loop& loop : loops_) loop.drain();
    });
    for (Loop& loop : loops_) loop.join();
  }

 private:
  struct Port {
    ip::tcp::acceptor acceptor;
    boost::asio::steady_timer pause;
    ListenerSetup setup{};
  };

  void await_clients(Port& port) {
    port.acceptor.async_wait(ip::tcp::acceptor::wait_read, [this, &port](const auto& /*error*/) {
      if (!port.acceptor.is_open()) return;
      const Duration pause = accept(port, accepts_per_turn);
      if (pause == Duration::zero()) return await_clients(port);
      // The listener stays readable, so trying again at once would spin.
      port.pause.expires_after(pause);
      port.pause.async_wait([this, &port](const auto& /*error*/) { await_clients(port); });
    });
  }

  // Returns how long further clients are to wait in the backlog: for the loops to close the
  // connections that must go, or for the system to have descriptors and memory again.
  Duration accept(Port& port, int at_most) {
    for (int count = 0; count < at_most; ++count) {
      if (shares_.open_sockets >= options_.max_sockets) return pause_for_loops;
      ip::tcp::endpoint peer;
      auto size = static_cast<socklen_t>(peer.capacity());
      const int descriptor = ::accept4(port.acceptor.native_handle(), peer.data(), &size,
                                       SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (descriptor >= 0) {
        ++shares_.open_sockets;
        Loop& loop = loops_[accepted_++ % loops_.size()];
        loop.adopt(Socket(descriptor), address_of(peer), port.setup);
      } else if (errno == EAGAIN) {
        if (std::exchange(is_starved_, false)) log_.info("accepting connections again");
        break;
      } else if (errno != ECONNABORTED) {
        const std::string reason = std::system_category().message(errno);
        if (!std::exchange(is_starved_, true)) {
          log_.warn("cannot accept connections", {{"error", reason}});
        }
        return pause_for_system;
      }
    }
    return Duration::zero();
  }

  ServerOptions options_;
  Log& log_;
  Shares shares_;
  std::deque<Loop> loops_;
  bool is_running_ = false;

  // The first loop's while it runs.
  std::deque<Port> ports_;
  std::size_t accepted_ = 0;
  bool is_starved_ = false;
};

Server::Server(const ServerOptions& options, Log& log)
    : impl_(std::make_unique<Impl>(options, log)) {}

Server::~Server() {
  stop();
}

Result<Server::Listener> Server::bind(const Endpoint& endpoint, Accept accept) {
  return impl_->bind(endpoint, accept);
}

void Server::attach(const Listener& listener, Handler& handler, TransportFactory make_transport) {
  impl_->attach(listener, {&handler, std::move(make_transport)});
}

void Server::start() {
  impl_->start();
}

void Server::measure(telemetry::Snapshot& snapshot) const {
  impl_->measure(snapshot);
}

void Server::stop() {
  impl_->stop();
}

}  // namespace tinyhop::http
