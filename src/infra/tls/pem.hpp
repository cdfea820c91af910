#pragma once

#include <openssl/evp.h>
#include <openssl/x509.h>

#include <string>
#include <string_view>
#include <vector>

#include "domain/base/result.hpp"
#include "infra/system/owned.hpp"

// Keys and certificates as text.
namespace tinyhop::tls {

using Key = system::Owned<EVP_PKEY, EVP_PKEY_free>;
using X509Certificate = system::Owned<X509, X509_free>;

// Each fails with `unreadable`. Whatever else the text holds is passed over.
Result<Key> read_key(std::string_view pem);
Result<std::vector<X509Certificate>> read_chain(std::string_view pem);

// A new P-256 key.
std::string generate_key();

// For a call of OpenSSL that only a lack of memory can fail. Throws.
void expect_success(bool has_succeeded);

}  // namespace tinyhop::tls
