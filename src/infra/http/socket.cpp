#include "infra/http/socket.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace tinyhop::http {

Socket::~Socket() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<std::string_view> Socket::receive(std::span<char> buffer) const {
  const ssize_t size = ::recv(descriptor_, buffer.data(), buffer.size(), 0);
  if (size > 0) return std::string_view(buffer.data(), size);
  if (size < 0 && errno == EAGAIN) return std::string_view();
  return std::nullopt;
}

bool Socket::has_ended() const {
  char byte = 0;
  const ssize_t size = ::recv(descriptor_, &byte, 1, MSG_PEEK);
  return size == 0 || (size < 0 && errno != EAGAIN);
}

std::optional<std::size_t> Socket::send(std::string_view bytes, bool last) const {
  const int flags = MSG_NOSIGNAL | (last ? MSG_MORE : 0);
  const ssize_t size = ::send(descriptor_, bytes.data(), bytes.size(), flags);
  if (size >= 0) return size;
  if (errno == EAGAIN) return 0;
  return std::nullopt;
}

void Socket::finish_sending() const {
  ::shutdown(descriptor_, SHUT_WR);
}

void Socket::abandon() const {
  const linger never{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &never, sizeof never);
}

}  // namespace tinyhop::http
