#include <sys/socket.h>

#include <cerrno>

#include "infra/http/server/transport.hpp"

namespace tinyhop::http {
namespace {

class PlainTransport final : public Transport {
 public:
  explicit PlainTransport(int descriptor) : descriptor_(descriptor) {}

  Progress receive(std::span<char> buffer) override { return read(buffer, 0); }

  bool has_ended() override {
    char byte = 0;
    return read({&byte, 1}, MSG_PEEK).outcome == Outcome::ended;
  }

  [[nodiscard]] bool has_buffered_input() const override { return false; }

  Progress send(std::string_view bytes, bool last) override {
    if (bytes.empty()) return {0, Outcome::done};
    // The last bytes are held back to share a packet with the end of the stream.
    const int flags = MSG_NOSIGNAL | (last ? MSG_MORE : 0);
    const ssize_t size = ::send(descriptor_, bytes.data(), bytes.size(), flags);
    if (size < 0) return {0, errno == EAGAIN ? Outcome::needs_writable : Outcome::ended};
    const auto taken = static_cast<std::size_t>(size);
    return {taken, taken == bytes.size() ? Outcome::done : Outcome::needs_writable};
  }

  [[nodiscard]] bool is_handshaking() const override { return false; }

 private:
  [[nodiscard]] Progress read(std::span<char> buffer, int flags) const {
    const ssize_t size = ::recv(descriptor_, buffer.data(), buffer.size(), flags);
    if (size > 0) return {static_cast<std::size_t>(size), Outcome::done};
    return {0, size < 0 && errno == EAGAIN ? Outcome::needs_readable : Outcome::ended};
  }

  int descriptor_;
};

}  // namespace

std::unique_ptr<Transport> plain_transport(const Socket& socket, const IpAddress& /*peer*/,
                                           Waker /*waker*/) {
  return std::make_unique<PlainTransport>(socket.descriptor());
}

}  // namespace tinyhop::http
