#include "infra/tls/identity.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <ctime>
#include <ranges>

namespace tinyhop::tls {
namespace {

Instant instant_of(const ASN1_TIME* time) {
  std::tm fields{};
  ASN1_TIME_to_tm(time, &fields);
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&fields)));
}

}  // namespace

Result<Identity> Identity::parse(std::string_view chain_pem, std::string_view key_pem) {
  constexpr int least_security_bits = 112;
  std::vector<X509Certificate> chain = TRY(read_chain(chain_pem).in("certificate"));
  Key key = TRY(read_key(key_pem).in("key"));
  const bool is_pair = X509_check_private_key(chain.front().get(), key.get()) == 1;
  ERR_clear_error();
  if (!is_pair) return Error{Fault::invalid, "is not the key of the first certificate", "key"};
  if (EVP_PKEY_get_security_bits(key.get()) < least_security_bits) {
    return Error{Fault::invalid, "is too weak; use P-256, or RSA of 2048 bits or more", "key"};
  }
  return Identity(std::move(chain), std::move(key));
}

bool Identity::covers(std::string_view host) const {
  if (host.empty()) return false;
  const std::string bare(host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
  X509* own = chain_.front().get();
  return X509_check_host(own, bare.data(), bare.size(), 0, nullptr) == 1 ||
         X509_check_ip_asc(own, bare.c_str(), 0) == 1;
}

certificate::Validity Identity::validity() const {
  const X509* own = chain_.front().get();
  return {instant_of(X509_get0_notBefore(own)), instant_of(X509_get0_notAfter(own))};
}

bool Identity::show_in(SSL* handshake) const {
  if (SSL_use_cert_and_key(handshake, chain_.front().get(), key_.get(), nullptr, 1) != 1) {
    return false;
  }
  return std::ranges::all_of(std::views::drop(chain_, 1), [&](const X509Certificate& issuer) {
    return SSL_add1_chain_cert(handshake, issuer.get()) == 1;
  });
}

}  // namespace tinyhop::tls
