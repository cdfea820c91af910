#include "infra/http/server/loop.hpp"

#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <functional>

namespace tinyhop::http {
namespace {

// A timeout fires late by at most a second, or a quarter of the shortest one.
Duration sweep_interval(const ServerOptions& options) {
  const Duration shortest = std::min({options.request_timeout, options.idle_timeout,
                                      options.answer_timeout, options.shutdown_timeout});
  return std::clamp<Duration>(shortest / 4, Duration(10), std::chrono::seconds(1));
}

}  // namespace

Loop::Loop(const ServerOptions& options, Shares& shares, Log& log)
    : workspace_{options, shares, log, std::make_shared<Mailbox>([this] {
                   boost::asio::post(context_, [this] { collect_answers(); });
                 }),
                 [this](std::uint64_t id) { wake(id); }},
      sockets_(context_, workspace_.poller.descriptor()),
      sweep_timer_(context_) {}

Loop::~Loop() {
  sockets_.release();  // The poller closes it.
}

// Gives a connection its turn, if it is still there, and removes it if that was its last.
void Loop::visit(Connections::iterator entry, auto event) {
  if (entry == connections_.end()) return;
  std::invoke(event, entry->second);
  if (!entry->second.is_closed()) return;
  connections_.erase(entry);
  --workspace_.shares.open_sockets;
  if (workspace_.draining && connections_.empty()) context_.stop();
}

void Loop::visit_all(void (Connection::*event)()) {
  for (auto entry = connections_.begin(); entry != connections_.end();) visit(entry++, event);
}

void Loop::start() {
  await_sockets();
  await_sweep();
  thread_ = std::thread([this] {
    context_.run();
    workspace_.mailbox->close();
    connections_.clear();
  });
}

void Loop::adopt(Socket socket, const IpAddress& peer, const ListenerSetup& setup) {
  boost::asio::dispatch(context_, [this, socket = std::move(socket), peer, &setup]() mutable {
    workspace_.read_clocks();
    const std::uint64_t id = ++last_id_;
    visit(connections_.try_emplace(id, id, std::move(socket), peer, setup, workspace_).first,
          &Connection::start);
  });
}

void Loop::drain() {
  boost::asio::post(context_, [this] {
    workspace_.read_clocks();
    workspace_.draining = true;
    give_up_at_ = workspace_.now + workspace_.options.shutdown_timeout;
    visit_all(&Connection::on_drain);
    if (connections_.empty()) context_.stop();
  });
}

void Loop::await_sockets() {
  sockets_.async_wait(boost::asio::posix::descriptor_base::wait_read, [this](const auto& error) {
    if (error) throw boost::system::system_error(error, "waiting for sockets");
    workspace_.read_clocks();
    workspace_.poller.for_each_ready(
        [this](std::uint64_t id) { visit(connections_.find(id), &Connection::on_ready); });
    await_sockets();
  });
}

void Loop::await_sweep() {
  sweep_timer_.expires_after(sweep_interval(workspace_.options));
  sweep_timer_.async_wait([this](const auto& /*error*/) {
    workspace_.read_clocks();
    visit_all(&Connection::on_sweep);
    if (workspace_.now < give_up_at_ || connections_.empty()) return await_sweep();
    workspace_.log.warn("shutdown gave up on connections", {{"count", connections_.size()}});
    context_.stop();
  });
}

void Loop::wake(std::uint64_t id) {
  boost::asio::post(context_, [this, id] {
    workspace_.read_clocks();
    visit(connections_.find(id), &Connection::on_wake);
  });
}

void Loop::collect_answers() {
  workspace_.read_clocks();
  workspace_.mailbox->collect(answers_);
  for (const Mailbox::Letter& answer : answers_) {
    if (answer->observer && answer->response) {
      answer->observer->on_answer(answer->request, *answer->response);
    }
    visit(connections_.find(answer->connection),
          [&](Connection& connection) { connection.on_answer(answer->response); });
  }
  answers_.clear();
}

}  // namespace tinyhop::http
