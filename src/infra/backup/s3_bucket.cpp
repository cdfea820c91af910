#include "infra/backup/s3_bucket.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <condition_variable>
#include <mutex>

#include "domain/base/percent.hpp"
#include "infra/backup/file_bytes.hpp"
#include "infra/crypto/sodium.hpp"
#include "infra/text/one_line.hpp"

namespace tinyhop::backup {
namespace {

bool is_unreserved(char c) {
  return ascii::is_alphanumeric(c) || std::string_view("-._~").contains(c);
}

// The reply to the end of an upload can be an error even though its status is 200.
Result<void> check_reply(const outbound::Request& request, const outbound::Reply& reply) {
  if (reply.succeeded() && request.method != "POST") return {};
  pugi::xml_document document;
  document.load_buffer(reply.body.data(), reply.body.size());
  const pugi::xml_node error = document.child("Error");
  if (reply.succeeded() && error.empty()) return {};

  constexpr std::size_t longest_reason = 500;
  const std::string reason = fmt::format("{} {} {}", reply.status, error.child_value("Code"),
                                         error.child_value("Message"));
  const bool may_pass = reply.succeeded() || reply.status >= 500 || reply.status == 429 ||
                        reason.contains("RequestTimeout");
  std::string detail = "the S3 service answered " + text::one_line(reason, longest_reason);
  if (!may_pass && reply.status != 404)
    detail += " (check backup.access_key, backup.secret_key and backup.region)";
  return Error{may_pass ? Fault::unavailable : Fault::forbidden, std::move(detail)};
}

void pause_for(Duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

Result<outbound::Reply> S3Bucket::send(Call call, const std::stop_token& stop) {
  using namespace std::chrono_literals;
  outbound::Request request{.method = call.method,
                            .url = url_of(call),
                            .headers = std::move(call.headers),
                            .body = std::move(call.body),
                            .timeout = call.tidies_up ? 5s : 10min,
                            .max_reply = call.max_reply,
                            .aws = {{options_.region, options_.access_key, options_.secret_key}}};
  request.headers.emplace_back("Content-Type", "application/octet-stream");
  request.headers.emplace_back("X-Amz-Content-Sha256",
                               crypto::SodiumHasher().sha256(request.body).hex());
  if (call.tidies_up) return send_once(request, {});

  for (const Duration pause : {1s, 2s}) {
    Result<outbound::Reply> reply = send_once(request, stop);
    if (!reply.is(Fault::unavailable)) return reply;
    pause_for(pause, stop);
  }
  return send_once(request, stop);
}

Result<outbound::Reply> S3Bucket::send_once(const outbound::Request& request,
                                            const std::stop_token& stop) {
  Result<outbound::Reply> reply = client_.send(request, stop);
  if (!reply && stop.stop_requested()) return interrupted();
  if (!reply) {
    return Error{reply.error().fault, "the S3 service did not answer: " + reply.error().detail};
  }
  TRY(check_reply(request, *reply));
  return reply;
}

// Before version 8.3, libcurl signs a query as it stands, so it must be sorted and escaped as the
// service will have it. Amazon's certificate does not cover a bucket with a dot in its host.
std::string S3Bucket::url_of(const Call& call) const {
  const auto& [bucket, endpoint, region, access_key, secret_key] = options_;
  std::string url = fmt::format("{}/{}", endpoint, bucket);
  if (endpoint.empty()) {
    url = bucket.contains('.') ? fmt::format("https://s3.{}.amazonaws.com/{}", region, bucket)
                               : fmt::format("https://{}.s3.{}.amazonaws.com", bucket, region);
  }
  url += '/' + percent::encode(call.key, [](char c) { return c == '/' || is_unreserved(c); });
  for (char separator = '?'; const auto& [name, value] : call.query) {
    url += std::exchange(separator, '&') + name + '=' + percent::encode(value, is_unreserved);
  }
  return url;
}

}  // namespace tinyhop::backup
