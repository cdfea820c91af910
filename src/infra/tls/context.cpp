#include "infra/tls/context.hpp"

#include <string_view>

namespace tinyhop::tls {
namespace {

// OpenSSL's own list has finite-field groups too, with which a client could cost 100 ms.
#if OPENSSL_VERSION_PREREQ(3, 5)
constexpr const char* key_exchanges = "X25519MLKEM768:X25519:P-256:P-384";
#else
constexpr const char* key_exchanges = "X25519:P-256:P-384";
#endif

int choose_identity(SSL* handshake, void* identities) {
  const char* host = SSL_get_servername(handshake, TLSEXT_NAMETYPE_host_name);
  const IdentityPtr identity =
      static_cast<const Identities*>(identities)->for_host(host != nullptr ? host : "");
  return identity && identity->show_in(handshake) ? 1 : 0;
}

// A client of another protocol is turned away, so that it cannot be led here by mistake.
int choose_protocol(SSL* /*handshake*/, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void* /*context*/) {
  constexpr std::string_view spoken = "\x08http/1.1\x08http/1.0";
  unsigned char* found = nullptr;
  const int outcome = SSL_select_next_proto(&found, chosen_size,
                                            reinterpret_cast<const unsigned char*>(spoken.data()),
                                            spoken.size(), offered, offered_size);
  *chosen = found;
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

}  // namespace

Context server_context(const Identities& identities) {
  Context context(SSL_CTX_new(TLS_server_method()));
  SSL_CTX* raw = context.get();
  expect_success(raw != nullptr && SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION) == 1 &&
                 SSL_CTX_set1_groups_list(raw, key_exchanges) == 1 &&
                 SSL_CTX_set_cipher_list(raw, "ECDHE+AES128+AESGCM:ECDHE+AESGCM:ECDHE+CHACHA20") ==
                     1 &&
                 SSL_CTX_set_ciphersuites(raw,
                                          "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:"
                                          "TLS_CHACHA20_POLY1305_SHA256") == 1);
  SSL_CTX_set_options(raw, SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA |
                               SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);

  // A visitor makes one request and seldom comes back, and tickets add a seventh to a handshake.
  SSL_CTX_set_num_tickets(raw, 0);
  SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_OFF);

  SSL_CTX_set_mode(raw, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  // A read then returns after each key update, so a flood of those cannot keep a loop to itself.
  SSL_CTX_clear_mode(raw, SSL_MODE_AUTO_RETRY);

  SSL_CTX_set_cert_cb(raw, choose_identity, const_cast<Identities*>(&identities));
  SSL_CTX_set_alpn_select_cb(raw, choose_protocol, nullptr);
  return context;
}

}  // namespace tinyhop::tls
