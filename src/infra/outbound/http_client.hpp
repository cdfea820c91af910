#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::outbound {

using Headers = std::vector<std::pair<std::string, std::string>>;

// For Signature Version 4, as S3 takes it.
struct AwsCredentials {
  std::string region;
  std::string access_key;
  std::string secret_key;
};

struct Request {
  std::string method = "GET";
  std::string url;  // http or https.
  Headers headers{};
  std::string body{};
  Duration timeout = std::chrono::seconds(10);  // From the name's lookup to the last byte.
  std::size_t max_reply = 1 << 20;              // Headers and body together.
  bool direct = false;                          // Ignores `https_proxy` and its kin.
  std::string ca_file{};                        // Trusted in place of the system's file.
  std::optional<AwsCredentials> aws{};
};

struct Reply {
  int status = 0;
  Headers headers;
  std::string body;

  [[nodiscard]] bool succeeded() const { return status / 100 == 2; }

  // The first header of that name, in any letter case; empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;
};

// Calls other servers, and keeps connections open between calls. It verifies certificates and never
// follows a redirect. For one thread at a time; it costs nothing until the first call.
class HttpClient {
 public:
  HttpClient();
  ~HttpClient();

  // Any status is a reply. Fails with `invalid` for a URL or header that cannot be sent, with
  // `too_large` past `max_reply`, and otherwise with `unavailable`, at once if `stop` is requested.
  Result<Reply> send(const Request& request, const std::stop_token& stop = {});

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace tinyhop::outbound
