#pragma once

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "domain/base/ascii.hpp"

namespace tinyhop::testing {

struct WireReply {
  int status = 0;
  std::string head;  // Every line with its CRLF, but for the blank one.
  std::string body;

  // Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto line = head.find("\r\n" + name + ": ");
    if (line == std::string::npos) return {};
    const auto value = line + name.size() + 4;
    return head.substr(value, head.find("\r\n", value) - value);
  }
};

// A blocking loopback client that sends exactly the bytes it is given. A failure throws, and so
// does a wait of ten seconds.
class WireClient {
 public:
  WireClient() {
    const timeval patience{.tv_sec = 10, .tv_usec = 0};
    set_option(SOL_SOCKET, SO_RCVTIMEO, patience);
    set_option(SOL_SOCKET, SO_SNDTIMEO, patience);
    set_option(IPPROTO_TCP, TCP_NODELAY, 1);
  }
  explicit WireClient(std::uint16_t port) : WireClient() { connect(port); }
  WireClient(const WireClient&) = delete;
  WireClient& operator=(const WireClient&) = delete;
  ~WireClient() { ::close(socket_); }

  // Before `connect`: makes it come from 127.0.0.`host`.
  void come_from(std::uint32_t host) const {
    const sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK - 1 + host)}, {}};
    checked(::bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address));
  }

  void connect(std::uint16_t port) const {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    checked(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address));
  }

  void send(std::string_view bytes) const {
    while (!bytes.empty()) {
      bytes.remove_prefix(checked(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL)));
    }
  }

  void finish_sending() const { checked(::shutdown(socket_, SHUT_WR)); }

  // The next reply without its body, as for `HEAD`.
  WireReply read_head() {
    while (!inbox_.contains("\r\n\r\n")) need_more();
    const std::string head = take(inbox_.find("\r\n\r\n") + 2);
    take(2);
    if (!head.starts_with("HTTP/1.1 ")) throw std::runtime_error("not a reply: " + head);
    return {std::stoi(head.substr(9, 3)), head, {}};
  }

  WireReply read() {
    WireReply reply = read_head();
    reply.body = take(ascii::to_integer<std::size_t>(reply.header("Content-Length")).value_or(0));
    return reply;
  }

  std::string take(std::size_t size) {
    while (inbox_.size() < size) need_more();
    std::string taken = inbox_.substr(0, size);
    inbox_.erase(0, size);
    return taken;
  }

  WireReply ask(std::string_view request) {
    send(request);
    return read();
  }

  // Whether the server closes in good order, with nothing more to say.
  bool sees_end() { return inbox_.empty() && !receive(); }

  // Whether the server has reset the connection. Reads nothing.
  [[nodiscard]] bool was_reset() const {
    tcp_info info{};
    socklen_t size = sizeof info;
    checked(::getsockopt(socket_, IPPROTO_TCP, TCP_INFO, &info, &size));
    return info.tcpi_state == TCP_CLOSE;
  }

 private:
  static ssize_t checked(ssize_t result) {
    if (result < 0) throw std::system_error(errno, std::system_category(), "test client");
    return result;
  }

  void set_option(int level, int name, const auto& value) const {
    checked(::setsockopt(socket_, level, name, &value, sizeof value));
  }

  bool receive() {
    std::array<char, std::size_t{16} * 1024> buffer{};
    const ssize_t size = checked(::recv(socket_, buffer.data(), buffer.size(), 0));
    inbox_.append(buffer.data(), size);
    return size > 0;
  }

  void need_more() {
    if (!receive()) throw std::runtime_error("the server closed after: " + inbox_.substr(0, 200));
  }

  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string inbox_;
};

}  // namespace tinyhop::testing
