#pragma once

#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include "infra/http/socket.hpp"

namespace tinyhop::http {

// The sockets of one loop, as a level-triggered set that Asio waits on as a single descriptor.
// Asio's own socket operations each cost an extra system call, either a read that finds nothing or
// a call to re-arm the wait. Here a socket is registered once, and a request is a read and a write.
class Poller {
 public:
  enum class Interest : std::uint8_t {
    none = 0,
    read = EPOLLIN,
    write = EPOLLOUT,
    reset = EPOLLHUP
  };

  Poller() : descriptor_(::epoll_create1(EPOLL_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::system_category(), "epoll_create1");
  }
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  ~Poller() { ::close(descriptor_); }

  // Readable while any socket in the set is ready.
  [[nodiscard]] int descriptor() const { return descriptor_; }

  // False if the kernel has no room. Closing a socket takes it out of the set.
  [[nodiscard]] bool change(const Socket& socket, std::uint64_t id, Interest from,
                            Interest to) const {
    if (from == to) return true;
    int operation = EPOLL_CTL_MOD;
    if (from == Interest::none) operation = EPOLL_CTL_ADD;
    if (to == Interest::none) operation = EPOLL_CTL_DEL;
    epoll_event event{.events = static_cast<std::uint32_t>(to), .data = {.u64 = id}};
    return ::epoll_ctl(descriptor_, operation, socket.descriptor(), &event) == 0;
  }

  // Calls `visit(id)` for some of the sockets that are ready now. Never blocks.
  void for_each_ready(auto visit) {
    for (int batch = 0, count = batch_size; batch < most_batches && count == batch_size; ++batch) {
      count = ::epoll_wait(descriptor_, events_.data(), batch_size, 0);
      for (int index = 0; index < count; ++index) visit(events_[index].data.u64);
    }
  }

 private:
  // The kernel queues a socket again as it reports it, and drops it if it is not ready when its
  // place comes up. After one batch of all, the last one served would so miss a whole round.
  static constexpr int batch_size = 16;
  static constexpr int most_batches = 4;

  int descriptor_;
  std::array<epoll_event, batch_size> events_{};
};

}  // namespace tinyhop::http
