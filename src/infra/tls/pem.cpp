#include "infra/tls/pem.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <stdexcept>

namespace tinyhop::tls {
namespace {

using Bio = system::Owned<BIO, BIO_free>;

Bio reader_of(std::string_view text) {
  Bio reader(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
  expect_success(reader != nullptr);
  return reader;
}

// OpenSSL would otherwise ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*is_writing*/, void* /*context*/) {
  return -1;
}

}  // namespace

Result<Key> read_key(std::string_view pem) {
  Key key(PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr));
  ERR_clear_error();
  if (!key) return Error{Fault::unreadable, "holds no private key in PEM without a passphrase"};
  return key;
}

Result<std::vector<X509Certificate>> read_chain(std::string_view pem) {
  const Bio reader = reader_of(pem);
  std::vector<X509Certificate> chain;
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, no_passphrase, nullptr)) {
    chain.emplace_back(next);
  }
  const bool is_whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (!is_whole)
    return Error{Fault::unreadable, "holds a certificate that is cut short or damaged"};
  if (chain.empty()) return Error{Fault::unreadable, "holds no certificate in PEM"};
  return chain;
}

std::string generate_key() {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Bio writer(BIO_new(BIO_s_mem()));
  expect_success(key && writer &&
                 PEM_write_bio_PrivateKey(writer.get(), key.get(), nullptr, nullptr, 0, nullptr,
                                          nullptr) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(writer.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

void expect_success(bool has_succeeded) {
  if (has_succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  throw std::runtime_error(std::string("OpenSSL failed: ") + (reason != nullptr ? reason : "?"));
}

}  // namespace tinyhop::tls
