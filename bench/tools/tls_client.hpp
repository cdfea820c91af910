#pragma once

#include <openssl/ssl.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace tinyhop::bench {

// The client's side of one connection, with a full TLS 1.3 handshake by X25519. It takes any
// certificate, as that saves the server nothing. No call blocks, and each throws at a failure.
class TlsClient {
 public:
  // Asks for `name`, and sends `request` once the handshake is done. The socket must be connected.
  TlsClient(int socket, const std::string& name, std::string request);

  // Call it when the socket is readable. Gives the size of the text that has arrived, if any has,
  // or 0 once the server has said goodbye.
  std::optional<std::size_t> receive(std::span<char> buffer);

 private:
  void shake_hands();
  void require_waiting(int result) const;

  std::unique_ptr<SSL, decltype(&SSL_free)> ssl_;
  std::string request_;  // Empty once it is sent.
};

}  // namespace tinyhop::bench
