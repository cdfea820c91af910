#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "domain/base/ip_address.hpp"
#include "infra/http/server/socket.hpp"
#include "infra/http/server/waker.hpp"

namespace tinyhop::http {

// How a connection's bytes cross its socket. For one thread at a time, and never blocks.
//
// Any call may first advance a handshake, so any may need the socket in either direction. A call
// may be repeated before what it needs has come.
class Transport {
 public:
  enum class Outcome : std::uint8_t {
    done,
    needs_readable,
    needs_writable,
    needs_waker,  // It is busy on another thread, and will call its `Waker`.
    ended,        // The peer has finished or failed.
  };

  struct Progress {
    std::size_t bytes;
    Outcome outcome;
  };

  virtual ~Transport() = default;

  // Is `done` with at least one byte, and otherwise has none.
  virtual Progress receive(std::span<char> buffer) = 0;

  // Whether `receive` would say `ended`. Takes nothing from it.
  virtual bool has_ended() = 0;

  // Whether `receive` has bytes to give even though the socket is quiet.
  [[nodiscard]] virtual bool has_buffered_input() const = 0;

  // Is `done` when all of `bytes` are with the kernel. Those that it did not take begin the next
  // call's, at any address. After the `last` bytes, which may be none, it also sends whatever ends
  // its stream, once, and is not `done` before that.
  virtual Progress send(std::string_view bytes, bool last) = 0;

  // While it is, the client has only as long as it has for a request. A transport that begins with
  // a handshake also counts against the limits on encrypted connections.
  [[nodiscard]] virtual bool is_handshaking() const = 0;
};

// Called on every loop at once, and must not throw. The socket outlives the transport.
using TransportFactory =
    std::function<std::unique_ptr<Transport>(const Socket&, const IpAddress& peer, Waker)>;

// The bytes as they are.
std::unique_ptr<Transport> plain_transport(const Socket& socket, const IpAddress& peer,
                                           Waker waker);

}  // namespace tinyhop::http
