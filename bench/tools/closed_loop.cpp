#include "tools/closed_loop.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <system_error>
#include <vector>

#include "domain/base/ascii.hpp"
#include "tools/tls_client.hpp"

namespace tinyhop::bench {
namespace {

using SteadyClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds longest_silence{15};

auto checked(auto result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Takes one reply off the front of `input`, if all of it is there.
std::optional<Reply> take_reply(std::string_view& input) {
  std::string_view rest = input;
  const auto status_line = ascii::take_until(rest, '\n');
  Reply reply;
  std::size_t body_size = 0;
  while (!rest.starts_with("\r\n")) {
    if (rest.empty()) return std::nullopt;
    auto value = ascii::take_until(rest, '\n');
    const auto name = ascii::take_until(value, ':');
    if (ascii::equal_ignoring_case(name, "location")) {
      reply.location = ascii::trim(value);
    } else if (ascii::equal_ignoring_case(name, "content-length")) {
      body_size = ascii::to_integer<std::size_t>(ascii::trim(value)).value_or(0);
    }
  }
  if (rest.size() < 2 + body_size) return std::nullopt;
  reply.status = ascii::to_integer<int>(status_line.substr(sizeof "HTTP/1.1", 3)).value_or(0);
  reply.body = rest.substr(2, body_size);
  input = rest.substr(2 + body_size);
  return reply;
}

class ClosedLoop {
 public:
  ClosedLoop(const LoadShape& shape, Workload& workload)
      : shape_(shape), workload_(workload), clients_(shape.connections) {}

  std::string run() {
    if (!shape_.reconnect) {
      for (auto& client : clients_) open(client);
    }
    start_ = last_reply_ = SteadyClock::now();
    for (auto& client : clients_) on_idle(client);

    std::array<epoll_event, 256> events{};
    while (finished_ < clients_.size()) {
      const std::chrono::nanoseconds until_due = ask_what_is_due();
      // On a core of its own it never sleeps, so that the server is not charged for waking it.
      const timespec patience{.tv_nsec = shape_.shares_cores ? until_due.count() : 0};
      const int ready = epoll_pwait2(poller_, events.data(), events.size(), &patience, nullptr);
      for (int at = 0; at < ready; ++at) receive(*static_cast<Client*>(events[at].data.ptr));
      if (SteadyClock::now() - last_reply_ > longest_silence) {
        throw std::runtime_error("the server stopped answering");
      }
    }
    return summary();
  }

 private:
  struct Client {
    int socket = -1;
    std::optional<TlsClient> tls;
    std::string inbox;
    std::deque<std::size_t> tickets;
    SteadyClock::time_point asked_at;
  };

  void open(Client& client) const {
    client.socket = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    const int on = 1;
    setsockopt(client.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(static_cast<std::uint16_t>(shape_.port)),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    checked(connect(client.socket, reinterpret_cast<const sockaddr*>(&address), sizeof address),
            "connect");
    epoll_event event{EPOLLIN, {.ptr = &client}};
    checked(epoll_ctl(poller_, EPOLL_CTL_ADD, client.socket, &event), "epoll_ctl");
  }

  void on_idle(Client& client) {
    if (shape_.rate == 0) return ask(client, SteadyClock::now());
    idle_.push_back(&client);
  }

  // Returns how long there is nothing to send.
  SteadyClock::duration ask_what_is_due() {
    constexpr SteadyClock::duration longest = std::chrono::milliseconds(100);
    for (; !idle_.empty(); idle_.pop_front()) {
      const Seconds offset(static_cast<double>(paced_) / shape_.rate);
      const auto due = start_ + std::chrono::duration_cast<SteadyClock::duration>(offset);
      if (const auto now = SteadyClock::now(); now < due) return std::min(due - now, longest);
      ++paced_;
      ask(*idle_.front(), due);
    }
    return finished_ < clients_.size() ? longest : SteadyClock::duration::zero();
  }

  void ask(Client& client, SteadyClock::time_point due) {
    client.asked_at = due;
    const bool in_time = client.asked_at - start_ < Seconds(shape_.seconds);
    outbox_.clear();
    while (in_time && std::ssize(client.tickets) < shape_.depth) {
      const auto ticket = workload_.ask(outbox_);
      if (!ticket) break;
      client.tickets.push_back(*ticket);
    }
    if (client.tickets.empty()) {
      if (!shape_.reconnect) close(client.socket);
      ++finished_;
      return;
    }
    if (shape_.reconnect) open(client);
    if (shape_.tls_name.empty()) {
      checked(send(client.socket, outbox_.data(), outbox_.size(), MSG_NOSIGNAL), "send");
    } else {
      client.tls.emplace(client.socket, shape_.tls_name, outbox_);
    }
  }

  // Fills `chunk_`, if there is any text. Gives 0 once the server has closed the socket.
  std::optional<std::size_t> read(Client& client) {
    if (!client.tls) return checked(recv(client.socket, chunk_.data(), chunk_.size(), 0), "recv");
    const auto size = client.tls->receive(chunk_);
    if (size != 0) return size;
    client.tls.reset();
    return std::nullopt;
  }

  void receive(Client& client) {
    const auto size = read(client);
    if (!size) return;
    if (*size == 0) return on_closed(client);

    client.inbox.append(chunk_.data(), *size);
    std::string_view unread = client.inbox;
    while (const auto reply = take_reply(unread)) judge(client, *reply);
    client.inbox.erase(0, client.inbox.size() - unread.size());
    if (!client.tickets.empty()) return;

    last_reply_ = SteadyClock::now();
    latencies_.emplace_back(last_reply_ - client.asked_at);
    if (!shape_.reconnect) on_idle(client);
  }

  // Waiting for the server to close first keeps this side's ports out of TIME_WAIT.
  void on_closed(Client& client) {
    if (!client.tickets.empty()) throw std::runtime_error("the server closed a connection");
    close(client.socket);
    on_idle(client);
  }

  void judge(Client& client, const Reply& reply) {
    if (client.tickets.empty() || !workload_.is_right(client.tickets.front(), reply)) {
      throw std::runtime_error("a wrong reply: status " + std::to_string(reply.status) +
                               ", Location '" + std::string(reply.location) + "', body " +
                               std::string(reply.body.substr(0, 300)));
    }
    client.tickets.pop_front();
    ++answered_;
  }

  std::string summary() {
    if (latencies_.empty()) throw std::runtime_error("no request was sent");
    const auto p99 = latencies_.begin() + std::ssize(latencies_) * 99 / 100;
    std::ranges::nth_element(latencies_, p99);
    return R"({"count":)" + std::to_string(answered_) + R"(,"seconds":)" +
           std::to_string(Seconds(last_reply_ - start_).count()) + R"(,"p99_us":)" +
           std::to_string(p99->count()) + "}";
  }

  const LoadShape& shape_;
  Workload& workload_;
  std::vector<Client> clients_;
  std::deque<Client*> idle_;  // Waiting for the next request to fall due.
  std::size_t paced_ = 0;
  int poller_ = checked(epoll_create1(0), "epoll_create1");
  std::string outbox_;
  std::array<char, 65536> chunk_{};
  SteadyClock::time_point start_;
  SteadyClock::time_point last_reply_;
  std::size_t finished_ = 0;
  std::size_t answered_ = 0;
  std::deque<std::chrono::duration<float, std::micro>> latencies_;
};

}  // namespace

std::string run_closed_loop(const LoadShape& shape, Workload& workload) {
  return ClosedLoop(shape, workload).run();
}

}  // namespace tinyhop::bench
