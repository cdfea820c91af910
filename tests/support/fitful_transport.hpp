#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "infra/http/server/transport.hpp"

namespace tinyhop::testing {

// Does all that a TLS library may do to its caller, but leaves the bytes readable:
//
// - The client opens with one byte, which another thread works on before anything else may pass.
// - It empties the socket, and gives out a few bytes at a time.
// - Every other read wants a write, and every write stops short.
// - A write of "^" wants a read, and the client's next byte is the answer to it.
// - Its stream ends with `goodbye`, which takes two attempts.
class FitfulTransport final : public http::Transport {
 public:
  static constexpr std::string_view hello = "!";
  static constexpr std::string_view goodbye = "HTTP/1.1 599 Goodbye\r\n\r\n";

  FitfulTransport(const http::Socket& socket, http::Waker waker)
      : plain_(http::plain_transport(socket, {}, waker)), waker_(waker) {}

  Progress receive(std::span<char> buffer) override {
    if (const Outcome outcome = shake_hands(); outcome != Outcome::done) return {0, outcome};
    if (++reads_ % 2 == 0) return {0, Outcome::needs_writable};
    if (const Outcome outcome = fill(); input_.empty()) return {0, outcome};
    const std::size_t size = input_.copy(buffer.data(), 7);
    input_.erase(0, size);
    return {size, Outcome::done};
  }

  bool has_ended() override { return fill() == Outcome::ended && input_.empty(); }

  [[nodiscard]] bool has_buffered_input() const override { return !input_.empty(); }

  Progress send(std::string_view bytes, bool last) override {
    EXPECT_TRUE(bytes.starts_with(owed_)) << "the bytes that were not taken have changed";
    const Progress progress = send_some(bytes, last);
    owed_ = bytes.substr(progress.bytes, 100);
    return progress;
  }

  [[nodiscard]] bool is_handshaking() const override { return !is_established_; }

 private:
  Outcome shake_hands() {
    if (is_established_) return Outcome::done;
    if (worker_.joinable()) return Outcome::needs_waker;
    const Outcome outcome = take_own_byte();
    if (outcome != Outcome::done) return outcome;
    worker_ = std::jthread([this] {
      is_established_ = true;
      waker_();
    });
    return Outcome::needs_waker;
  }

  Outcome take_own_byte() {
    char byte = 0;
    return plain_->receive({&byte, 1}).outcome;
  }

  Outcome fill() {
    std::array<char, 4096> piece{};
    while (true) {
      const auto [size, outcome] = plain_->receive(piece);
      if (outcome != Outcome::done) return outcome;
      input_.append(piece.data(), size);
    }
  }

  Progress send_some(std::string_view bytes, bool last) {
    if (const Outcome outcome = shake_hands(); outcome != Outcome::done) return {0, outcome};
    if (bytes.starts_with('^')) {
      if (const Outcome outcome = take_own_byte(); outcome != Outcome::done) return {0, outcome};
    }
    const std::string_view piece = bytes.substr(0, std::min<std::size_t>(bytes.find('^', 1), 1000));
    const Progress sent = plain_->send(piece, false);
    if (sent.outcome != Outcome::done) return sent;
    if (piece.size() < bytes.size()) return {sent.bytes, Outcome::needs_writable};
    if (last && ++goodbyes_ == 1) return {sent.bytes, Outcome::needs_writable};
    if (last && goodbyes_ == 2) plain_->send(goodbye, true);
    return sent;
  }

  std::unique_ptr<Transport> plain_;
  http::Waker waker_;
  std::string input_;
  std::string owed_;
  int reads_ = 0;
  int goodbyes_ = 0;
  std::atomic<bool> is_established_ = false;
  std::jthread worker_;
};

}  // namespace tinyhop::testing
