#include "infra/tls/tls_transport.hpp"

#include <array>
#include <utility>

namespace tinyhop::tls {
namespace {

// Moves bytes between a session's buffers and the wire. It reads only when the session has no input
// left and all its output is sent, so neither buffer outgrows one read or one record.
class TlsTransport final : public http::Transport {
 public:
  TlsTransport(Handshakes& handshakes, std::unique_ptr<Transport> wire, const IpAddress& peer,
               http::Waker waker)
      : handshakes_(handshakes),
        wire_(std::move(wire)),
        client_(peer),
        lent_(std::make_shared<LentSession>(handshakes.context(), *wire_, waker)) {}

  ~TlsTransport() override {
    lent_->abandon();
    if (has_begun_ && !is_open_) handshakes_.count(false);
  }

  Progress receive(std::span<char> buffer) override {
    if (lent_->is_away() && lent_->ask_to_be_woken()) return {0, Outcome::needs_waker};
    if (const Outcome outcome = fill(buffer); outcome != Outcome::done) return {0, outcome};
    if (!is_open_ && !shake_hands()) return {0, Outcome::needs_readable};

    const std::size_t size = is_open_ ? session().decrypt(buffer) : 0;
    if (size > 0) return {size, Outcome::done};
    if (const Outcome outcome = flush(); outcome != Outcome::done) return {0, outcome};
    return {0, session().has_ended() ? Outcome::ended : Outcome::needs_readable};
  }

  bool has_ended() override {
    std::array<char, 256> buffer{};
    return fill(buffer) == Outcome::ended || (!session().has_text() && session().has_ended());
  }

  [[nodiscard]] bool has_buffered_input() const override {
    return !lent_->is_away() && session().output().empty() &&
           (session().has_input() || session().has_ended());
  }

  // Bytes count as taken only once their record is with the kernel, so that the caller's account of
  // what is unsent includes them. A client that is turned away is not worth a handshake.
  Progress send(std::string_view bytes, bool last) override {
    constexpr std::size_t record_size = std::size_t{16} * 1024;
    if (!is_open_) return {0, Outcome::ended};
    for (std::size_t taken = 0;; taken += std::exchange(encrypted_, 0)) {
      if (encrypted_ == 0 && taken < bytes.size()) {
        const std::string_view record = bytes.substr(taken, record_size);
        if (!session().encrypt(record)) return {taken, Outcome::ended};
        encrypted_ = record.size();
      }
      const bool is_all = taken + encrypted_ == bytes.size();
      if (is_all && last) session().say_goodbye();
      const Outcome outcome = flush(is_all && last);
      if (outcome != Outcome::done) return {taken, outcome};
      if (is_all) return {taken + std::exchange(encrypted_, 0), outcome};
    }
  }

  [[nodiscard]] bool is_handshaking() const override { return !is_open_; }

 private:
  [[nodiscard]] Session& session() const { return lent_->session; }

  // Is `done` if the session then has input.
  Outcome fill(std::span<char> scratch) {
    if (const Outcome outcome = flush(); outcome != Outcome::done) return outcome;
    if (!is_open_ && session().is_open()) open();
    if (session().has_ended()) return Outcome::ended;
    if (session().has_input()) return Outcome::done;
    const auto [size, outcome] = wire_->receive(scratch);
    session().add_input({scratch.data(), size});
    return outcome;
  }

  Outcome flush(bool last = false) {
    if (session().output().empty()) return Outcome::done;
    const auto [size, outcome] = wire_->send(session().output(), last);
    session().drop_output(size);
    return outcome;
  }

  // False if the step is left to another thread.
  bool shake_hands() {
    has_begun_ = true;
    if (session().is_next_step_costly()) {
      handshakes_.take_step(client_, lent_);
      return false;
    }
    session().shake_hands();
    if (session().is_open()) open();
    return true;
  }

  void open() {
    is_open_ = true;
    handshakes_.count(true);
  }

  Handshakes& handshakes_;
  std::unique_ptr<Transport> wire_;
  limit::Caller client_;
  std::shared_ptr<LentSession> lent_;
  std::size_t encrypted_ = 0;  // The first bytes of the next `send`, which are in the output.
  bool has_begun_ = false;
  bool is_open_ = false;  // The session is never away after this.
};

}  // namespace

http::TransportFactory transports(Handshakes& handshakes, http::TransportFactory wire) {
  return [&handshakes, wire = std::move(wire)](const http::Socket& socket, const IpAddress& peer,
                                               http::Waker waker) {
    return std::make_unique<TlsTransport>(handshakes, wire(socket, peer, waker), peer, waker);
  };
}

}  // namespace tinyhop::tls
