#include "infra/acme/account_key.hpp"

#include <boost/json/serialize.hpp>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/x509v3.h>

#include <array>
#include <vector>

#include "infra/crypto/base64.hpp"
#include "infra/crypto/sodium.hpp"

namespace tinyhop::acme {
namespace {

using system::Owned;
using tls::expect_success;

constexpr int number_size = 32;

std::string base64url(const auto& bytes) {
  return crypto::to_base64(std::as_bytes(std::span(bytes)), crypto::Base64::url);
}

std::string coordinate_of(const tls::Key& key, const char* name) {
  BIGNUM* found = nullptr;
  EVP_PKEY_get_bn_param(key.get(), name, &found);
  const Owned<BIGNUM, BN_free> number(found);
  std::array<unsigned char, number_size> bytes{};
  expect_success(number && BN_bn2binpad(found, bytes.data(), number_size) == number_size);
  return base64url(bytes);
}

// OpenSSL gives a signature's two numbers in DER, and JOSE wants them side by side.
std::string es256(const tls::Key& key, std::string_view text) {
  std::array<unsigned char, 80> der{};
  std::size_t size = der.size();
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> signer(EVP_MD_CTX_new());
  expect_success(
      signer && EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
      EVP_DigestSign(signer.get(), der.data(), &size,
                     reinterpret_cast<const unsigned char*>(text.data()), text.size()) == 1);
  const unsigned char* start = der.data();
  const Owned<ECDSA_SIG, ECDSA_SIG_free> signature(
      d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(size)));
  expect_success(signature != nullptr);
  std::array<unsigned char, 2 * number_size> numbers{};
  BN_bn2binpad(ECDSA_SIG_get0_r(signature.get()), numbers.data(), number_size);
  BN_bn2binpad(ECDSA_SIG_get0_s(signature.get()), &numbers[number_size], number_size);
  return base64url(numbers);
}

}  // namespace

Result<AccountKey> AccountKey::parse(std::string_view pem) {
  return AccountKey(TRY(tls::read_key(pem)));
}

// The members are in the order that a thumbprint needs.
AccountKey::AccountKey(tls::Key key)
    : key_(std::move(key)),
      jwk_{{"crv", "P-256"},
           {"kty", "EC"},
           {"x", coordinate_of(key_, OSSL_PKEY_PARAM_EC_PUB_X)},
           {"y", coordinate_of(key_, OSSL_PKEY_PARAM_EC_PUB_Y)}} {}

std::string AccountKey::proof_of(std::string_view token) const {
  const Digest thumbprint = crypto::SodiumHasher().sha256(boost::json::serialize(jwk_));
  return std::string(token) + '.' + base64url(thumbprint.bytes);
}

std::string AccountKey::sign(boost::json::object header, std::string_view payload) const {
  header["alg"] = "ES256";
  const std::string head = base64url(boost::json::serialize(header));
  const std::string body = base64url(payload);
  return boost::json::serialize(boost::json::object{
      {"protected", head}, {"payload", body}, {"signature", es256(key_, head + '.' + body)}});
}

// It has no subject, whose common name could not hold more than 64 characters.
Result<std::string> certificate_request(std::string_view name, std::string_view key_pem) {
  const tls::Key key = TRY(tls::read_key(key_pem));
  const Owned<X509_REQ, X509_REQ_free> request(X509_REQ_new());
  const Owned<X509_EXTENSION, X509_EXTENSION_free> names(X509V3_EXT_conf_nid(
      nullptr, nullptr, NID_subject_alt_name, ("critical,DNS:" + std::string(name)).c_str()));
  const auto free_list = [](STACK_OF(X509_EXTENSION) * list) { sk_X509_EXTENSION_free(list); };
  const std::unique_ptr<STACK_OF(X509_EXTENSION), decltype(free_list)> extensions(
      sk_X509_EXTENSION_new_null());
  expect_success(request && names && extensions &&
                 sk_X509_EXTENSION_push(extensions.get(), names.get()) > 0 &&
                 X509_REQ_add_extensions(request.get(), extensions.get()) == 1 &&
                 X509_REQ_set_pubkey(request.get(), key.get()) == 1 &&
                 X509_REQ_sign(request.get(), key.get(), EVP_sha256()) > 0);
  std::vector<unsigned char> der(i2d_X509_REQ(request.get(), nullptr));
  unsigned char* end = der.data();
  i2d_X509_REQ(request.get(), &end);
  return base64url(der);
}

}  // namespace tinyhop::acme
