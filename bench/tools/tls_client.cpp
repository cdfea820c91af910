#include "tools/tls_client.hpp"

#include <fcntl.h>
#include <openssl/err.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace tinyhop::bench {
namespace {

void require(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw std::runtime_error(std::string("TLS failed: ") +
                           (reason != nullptr ? reason : "the connection broke"));
}

// It offers what browsers do, in their order, whatever this machine's openssl.cnf prefers.
SSL_CTX* browser_context() {
  static const auto context = [] {
    constexpr std::string_view protocols = "\x08http/1.1";
    std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> made(SSL_CTX_new(TLS_client_method()),
                                                           SSL_CTX_free);
    SSL_CTX* raw = made.get();
    require(raw != nullptr);
    require(SSL_CTX_set_min_proto_version(raw, TLS1_3_VERSION) == 1);
    require(SSL_CTX_set1_groups_list(raw, "X25519:P-256:P-384") == 1);
    require(SSL_CTX_set_ciphersuites(raw,
                                     "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:"
                                     "TLS_CHACHA20_POLY1305_SHA256") == 1);
    require(SSL_CTX_set_alpn_protos(raw, reinterpret_cast<const unsigned char*>(protocols.data()),
                                    protocols.size()) == 0);
    SSL_CTX_set_options(raw, SSL_OP_IGNORE_UNEXPECTED_EOF);
    return made;
  }();
  return context.get();
}

}  // namespace

TlsClient::TlsClient(int socket, const std::string& name, std::string request)
    : ssl_(SSL_new(browser_context()), SSL_free), request_(std::move(request)) {
  require(ssl_ && fcntl(socket, F_SETFL, O_NONBLOCK) == 0 && SSL_set_fd(ssl_.get(), socket) == 1 &&
          SSL_set_tlsext_host_name(ssl_.get(), name.c_str()) == 1);
  shake_hands();
}

std::optional<std::size_t> TlsClient::receive(std::span<char> buffer) {
  if (!request_.empty()) {
    shake_hands();
    return std::nullopt;
  }
  std::size_t size = 0;
  const int result = SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &size);
  if (result == 1) return size;
  if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_ZERO_RETURN) return 0;
  require_waiting(result);
  return std::nullopt;
}

// A new socket has room for all that is written here, so only reads can have to wait.
void TlsClient::shake_hands() {
  const int result = SSL_connect(ssl_.get());
  if (result != 1) return require_waiting(result);
  if (SSL_get_negotiated_group(ssl_.get()) != NID_X25519) {
    throw std::runtime_error("the server chose another key exchange than X25519");
  }
  std::size_t written = 0;
  require(SSL_write_ex(ssl_.get(), request_.data(), request_.size(), &written) == 1);
  request_.clear();
}

void TlsClient::require_waiting(int result) const {
  require(SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_READ);
}

}  // namespace tinyhop::bench
