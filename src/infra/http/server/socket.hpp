#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <utility>

namespace tinyhop::http {

// Owns a connected, non-blocking TCP socket.
class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void finish_sending() const { ::shutdown(descriptor_, SHUT_WR); }

  // Makes closing discard what is unsent, which the kernel would otherwise keep for minutes.
  void abandon() const {
    const linger never{.l_onoff = 1, .l_linger = 0};
    ::setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &never, sizeof never);
  }

 private:
  int descriptor_;
};

}  // namespace tinyhop::http
