#pragma once

#include <boost/json/value.hpp>

#include <optional>
#include <stop_token>
#include <string>

#include "infra/acme/account_key.hpp"
#include "infra/acme/answer.hpp"
#include "infra/outbound/http_client.hpp"

namespace tinyhop::acme {

struct AccountOptions {
  std::string directory;  // Its URL.
  std::string email;      // May be empty, as may `ca_file`.
  std::string ca_file;
};

// Makes signed requests of an authority, by section 6 of RFC 8555. It registers when it must, which
// agrees to the authority's terms. Calls block, are for one thread at a time, and fail as
// certificate::Authority says.
class Account {
 public:
  Account(AccountOptions options, AccountKey key)
      : options_(std::move(options)), key_(std::move(key)) {}

  [[nodiscard]] const std::string& directory_url() const { return options_.directory; }
  [[nodiscard]] const AccountKey& key() const { return key_; }

  Result<Answer> new_order(const boost::json::value& payload, const std::stop_token& stop);
  Result<Answer> post(const std::string& url, const boost::json::value& payload,
                      const std::stop_token& stop);
  Result<Answer> get(const std::string& url, const std::stop_token& stop);

 private:
  Result<void> join(const std::stop_token& stop);
  Result<Answer> send_as_member(const std::string& url, std::string_view payload,
                                const std::stop_token& stop);
  Result<Answer> send_signed(const std::string& url, std::string_view payload,
                             const std::stop_token& stop);
  Result<Answer> send(outbound::Request request, const std::stop_token& stop);

  AccountOptions options_;
  AccountKey key_;
  outbound::HttpClient client_;
  Answer directory_;
  std::string url_;  // The account's own. Empty until it has joined.
  std::string nonce_;
};

}  // namespace tinyhop::acme
