#pragma once

#include <openssl/ssl.h>

#include <memory>
#include <string_view>
#include <vector>

#include "domain/certificate/validity.hpp"
#include "infra/tls/pem.hpp"

namespace tinyhop::tls {

// A certificate with its chain and its key. Safe from any thread.
class Identity {
 public:
  // Fails, and blames the field `certificate` or `key`, unless handshakes can be made with them.
  static Result<Identity> parse(std::string_view chain_pem, std::string_view key_pem);

  // `host` is a name or an address, in the form of Host::name.
  [[nodiscard]] bool covers(std::string_view host) const;
  [[nodiscard]] certificate::Validity validity() const;

  [[nodiscard]] bool show_in(SSL* handshake) const;

 private:
  Identity(std::vector<X509Certificate> chain, Key key)
      : chain_(std::move(chain)), key_(std::move(key)) {}

  std::vector<X509Certificate> chain_;  // Its own first.
  Key key_;
};

using IdentityPtr = std::shared_ptr<const Identity>;

// Safe from any thread. A call may take a millisecond, but never waits for a file or the database.
class Identities {
 public:
  virtual ~Identities() = default;

  // The one to show to a client that asks for `host`, which may be anything or empty. It is the
  // default domain's if no other fits, and null if there is not even that.
  [[nodiscard]] virtual IdentityPtr for_host(std::string_view host) const = 0;
};

}  // namespace tinyhop::tls
