#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include <cstdint>
#include <thread>
#include <unordered_map>
#include <vector>

#include "infra/http/server/connection.hpp"
#include "infra/http/server/workspace.hpp"

namespace tinyhop::http {

// One thread, and the connections that live on it from their first byte to their last.
class Loop {
 public:
  Loop(const ServerOptions& options, Shares& shares, Log& log);
  ~Loop();

  [[nodiscard]] boost::asio::io_context& context() { return context_; }

  void start();

  // From any thread. On the loop's own, the first request is served before this returns.
  void adopt(Socket socket, const IpAddress& peer, const ListenerSetup& setup);

  // From any thread. The loop ends once its requests are answered, or at the shutdown timeout.
  void drain();

  void join() { thread_.join(); }

 private:
  using Connections = std::unordered_map<std::uint64_t, Connection>;

  void await_sockets();
  void await_sweep();
  void collect_answers();
  void wake(std::uint64_t id);
  void visit(Connections::iterator entry, auto event);
  void visit_all(void (Connection::*event)());

  boost::asio::io_context context_{1};
  Workspace workspace_;
  boost::asio::posix::stream_descriptor sockets_;
  boost::asio::steady_timer sweep_timer_;
  Connections connections_;  // By an id that is never reused, so a late answer finds nobody.
  std::uint64_t last_id_ = 0;
  std::vector<Mailbox::Letter> answers_;
  Tick give_up_at_ = Tick::max();
  std::thread thread_;
};

}  // namespace tinyhop::http
