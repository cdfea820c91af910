#pragma once

#include <atomic>
#include <mutex>

#include "infra/http/server/transport.hpp"
#include "infra/tls/session.hpp"

namespace tinyhop::tls {

// A session that its connection lends to another thread for a step of the handshake, and may leave
// behind there.
//
// That thread sends the step's output itself. A client says nothing until it has that, so its loop
// usually just goes on waiting for the socket, and need not be woken.
class LentSession {
 public:
  LentSession(SSL_CTX* context, http::Transport& wire, http::Waker waker)
      : session(context), wire_(&wire), waker_(waker) {}

  // These are for the connection, which may touch `session` and the wire only while it is not away.
  void lend() { is_away_ = true; }
  [[nodiscard]] bool is_away() const { return is_away_; }
  [[nodiscard]] bool ask_to_be_woken();  // False if it is back already.
  void abandon();

  // One of these gives it back.
  void take_step();
  void refuse();

  Session session;

 private:
  void give_back();

  std::atomic<bool> is_away_ = false;
  std::mutex mutex_;       // Guards the rest.
  http::Transport* wire_;  // Null once the connection has gone.
  http::Waker waker_;
  bool is_awaited_ = false;
};

}  // namespace tinyhop::tls
