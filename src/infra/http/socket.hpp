#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace tinyhop::http {

// Owns a connected, non-blocking TCP socket.
class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // What has arrived, which may be nothing yet. No value once the peer has finished or failed.
  [[nodiscard]] std::optional<std::string_view> receive(std::span<char> buffer) const;

  // Whether `receive` would give no value. Takes nothing.
  [[nodiscard]] bool has_ended() const;

  // How much the kernel took, which may be nothing. No value if the peer is gone.
  // The `last` bytes are held back to share a packet with the end of the stream.
  [[nodiscard]] std::optional<std::size_t> send(std::string_view bytes, bool last) const;

  void finish_sending() const;

  // Makes closing discard what is unsent, which the kernel would otherwise keep for minutes.
  void abandon() const;

 private:
  int descriptor_;
};

}  // namespace tinyhop::http
