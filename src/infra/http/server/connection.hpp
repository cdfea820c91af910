#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "infra/http/handler.hpp"
#include "infra/http/server/channel.hpp"
#include "infra/http/server/holdings.hpp"
#include "infra/http/server/workspace.hpp"

namespace tinyhop::http {

// What a listener gives each of its connections.
struct ListenerSetup {
  Handler* handler = nullptr;
  TransportFactory make_transport{};
};

// One client's requests, answered strictly in turn. For its loop's thread only.
//
// - It reads only when every complete request has been answered and every answer sent. That is
//   the back-pressure, and the reason why a client that half-closes loses nothing.
// - Between calls it waits for exactly one thing, and that wait has a deadline.
// - It never destroys itself: the loop looks at `is_closed` after each call.
class Connection final : private Exchange {
 public:
  Connection(std::uint64_t id, Socket socket, const IpAddress& peer, const ListenerSetup& setup,
             Workspace& workspace);

  ~Connection() override { abandon_request(); }

  void start();
  void on_ready();
  void on_answer(const SharedResponse& response);
  void on_wake();
  void on_drain();
  void on_sweep();

  [[nodiscard]] bool is_closed() const { return phase_ == Phase::closed; }

 private:
  enum class Phase : std::uint8_t {
    reading,
    handling,   // Inside the handler, which has not answered yet.
    deferred,   // Another thread has the request.
    streaming,  // Part of the response is written, and the next is not asked for yet.
    finishing,  // The last response is written, but not yet sent.
    lingering,  // Discarding input: to close on unread bytes would reset the last response away.
    closed,
  };
  enum class Wait : std::uint8_t {
    none,
    handshake,
    next_request,
    rest_of_request,
    answer,
    reader,
    goodbye
  };

  void redirect(int status, std::string_view location) override;
  void send(const Response& response) override;
  Deferred defer() override;

  void give_up_seat();
  void abandon_request();
  void pull_piece();
  void send_piece(const SharedResponse& piece);
  void receive();
  void advance(std::string_view fresh = {});
  bool serve(std::string_view& input);
  void serve_one(std::string_view& input);
  void dispatch(RequestParser& parser, bool is_last_received);
  Framing conclude();
  void refuse(Refusal refusal);
  void keep(std::string_view input);
  void flush();
  void settle();
  void close() { phase_ = Phase::closed; }
  void close_unless(bool can_go_on) {
    if (!can_go_on) close();
  }
  void reset();
  [[nodiscard]] Wait current_wait() const;
  [[nodiscard]] Duration patience(Wait wait) const;
  [[nodiscard]] bool is_blocked() const { return channel_.is_blocked(); }

  std::uint64_t id_;
  Channel channel_;
  IpAddress peer_;
  Handler& handler_;
  Workspace& workspace_;
  Holdings holdings_;

  Phase phase_ = Phase::reading;
  Wait wait_ = Wait::none;
  Tick deadline_;
  bool has_served_ = false;

  // Of the request being answered.
  const Request* request_ = nullptr;
  Deferred::State* deferred_ = nullptr;
  Framing framing_;
  bool is_last_received_ = false;
  bool needs_linger_ = true;
  std::shared_ptr<Stream> stream_;

  // All empty while idle.
  std::string unparsed_;
  std::unique_ptr<RequestParser> partial_;
};

}  // namespace tinyhop::http
