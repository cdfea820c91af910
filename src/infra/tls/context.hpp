#pragma once

#include <openssl/ssl.h>

#include "infra/system/owned.hpp"
#include "infra/tls/identity.hpp"

namespace tinyhop::tls {

using Context = system::Owned<SSL_CTX, SSL_CTX_free>;

// What is offered to clients: TLS 1.2 and 1.3, with forward secrecy and authenticated ciphers only.
// `identities` must outlive every handshake.
Context server_context(const Identities& identities);

}  // namespace tinyhop::tls
