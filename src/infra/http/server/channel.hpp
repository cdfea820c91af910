#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "infra/http/server/poller.hpp"
#include "infra/http/server/transport.hpp"

namespace tinyhop::http {

// A connection's bytes: drives its transport, keeps what cannot be sent yet, and has the loop give
// the connection a turn when there is more to do. For that loop's thread only.
//
// A function that returns false or no value has lost the client.
class Channel {
 public:
  Channel(Socket socket, const IpAddress& peer, const TransportFactory& make_transport,
          Poller& poller, Waker waker)
      : socket_(std::move(socket)),
        watch_(poller, socket_, waker.connection),
        transport_(make_transport(socket_, peer, waker)),
        waker_(waker) {}

  // What has arrived, which may be nothing yet.
  [[nodiscard]] std::optional<std::string_view> receive(std::span<char> buffer);

  // Sends the earlier leftovers and `bytes`, and keeps what the transport does not take.
  [[nodiscard]] bool send(std::string_view bytes, bool last);

  [[nodiscard]] bool is_blocked() const { return sending_ != Transport::Outcome::done; }
  [[nodiscard]] bool is_handshaking() const { return transport_->is_handshaking(); }
  [[nodiscard]] std::size_t memory_held() const { return unsent_.size(); }

  [[nodiscard]] bool await_input();
  [[nodiscard]] bool await_room() { return await(sending_); }

  // Reads nothing, but gives a turn when the client may have gone, for `check_client`.
  [[nodiscard]] bool await_hang_up() { return watch_.set(Poller::Interest::read); }
  [[nodiscard]] bool check_client(bool is_between_responses);

  // Tells the client that nothing more comes. Input can still be received.
  void finish_sending();

  // Makes closing a reset.
  void abandon() const { socket_.abandon(); }

 private:
  [[nodiscard]] bool await(Transport::Outcome need);

  Socket socket_;
  Poller::Watch watch_;
  std::unique_ptr<Transport> transport_;
  Waker waker_;
  Transport::Outcome receiving_ = Transport::Outcome::done;
  Transport::Outcome sending_ = Transport::Outcome::done;
  std::size_t sent_early_ = 0;  // Bytes of the next response that left before it was written.
  std::string unsent_;          // Empty unless it is blocked.
  std::size_t unsent_offset_ = 0;
};

}  // namespace tinyhop::http
