#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "infra/outbound/http_client.hpp"

namespace tinyhop::backup {

struct S3Options {
  std::string bucket;
  std::string endpoint;  // Empty for Amazon's.
  std::string region;
  std::string access_key;
  std::string secret_key;
};

// Makes signed requests of one bucket. For one thread at a time.
class S3Bucket {
 public:
  struct Call {
    std::string method;
    std::string key{};  // Empty for the bucket itself.
    std::map<std::string, std::string> query{};
    std::string body{};
    outbound::Headers headers{};
    std::size_t max_reply = std::size_t{4} << 20U;

    // A call that tidies up is tried once, briefly, and even after a stop has been requested.
    bool tidies_up = false;
  };

  explicit S3Bucket(S3Options options) : options_(std::move(options)) {}

  // Tries three times while there is no answer or a server's error. Any reply but a success is an
  // error, with the service's reason.
  Result<outbound::Reply> send(Call call, const std::stop_token& stop);

 private:
  [[nodiscard]] std::string url_of(const Call& call) const;
  Result<outbound::Reply> send_once(const outbound::Request& request, const std::stop_token& stop);

  S3Options options_;
  outbound::HttpClient client_;
};

}  // namespace tinyhop::backup
