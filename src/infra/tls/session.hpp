#pragma once

#include <openssl/ssl.h>

#include <span>
#include <string>
#include <string_view>

#include "infra/system/owned.hpp"

namespace tinyhop::tls {

// The server's side of one TLS connection, between two buffers. It touches no socket, so any thread
// can work on it, one at a time. It holds neither buffer while that is empty.
class Session {
 public:
  explicit Session(SSL_CTX* context) : context_(context) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // What the client has sent. There must be no input left.
  void add_input(std::string_view bytes);
  [[nodiscard]] bool has_input() const;

  // What is to be sent to the client.
  [[nodiscard]] std::string_view output() const { return output_; }
  void drop_output(std::size_t size);

  [[nodiscard]] bool is_open() const { return is_open_; }  // Stays so once the handshake is done.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  // Whether `shake_hands` may have to compute with public keys.
  [[nodiscard]] bool is_next_step_costly() const;
  void shake_hands();
  void fail() { has_ended_ = has_failed_ = true; }

  // These need it open. The first gives what is ready, which may be nothing.
  std::size_t decrypt(std::span<char> buffer);
  [[nodiscard]] bool has_text();
  [[nodiscard]] bool encrypt(std::string_view text);
  void say_goodbye();

 private:
  static const BIO_METHOD* buffers();
  bool start();
  bool succeeds(int result);

  SSL_CTX* context_;
  system::Owned<SSL, SSL_free> ssl_;  // Made once the client has sent something.
  std::string input_;
  std::size_t input_read_ = 0;
  std::string output_;
  bool is_open_ = false;
  bool has_ended_ = false;   // The client has said goodbye, or it has failed.
  bool has_failed_ = false;  // Nothing more can be sent.
};

}  // namespace tinyhop::tls
