#include "infra/acme/answer.hpp"

#include <boost/json/parse.hpp>
#include <curl/curl.h>

#include <algorithm>
#include <ctime>

#include "domain/base/ascii.hpp"
#include "infra/text/one_line.hpp"

namespace tinyhop::acme {
namespace {

constexpr std::string_view problem_prefix = "urn:ietf:params:acme:error:";

}  // namespace

Answer::Answer(outbound::Reply reply) : reply_(std::move(reply)) {
  boost::system::error_code not_json;
  json_ = boost::json::parse(reply_.body, not_json);
}

std::string Answer::text(std::string_view pointer) const {
  boost::system::error_code missing;
  const boost::json::value* found = json_.find_pointer(pointer, missing);
  return found != nullptr && found->is_string() ? std::string(found->get_string()) : "";
}

std::chrono::seconds Answer::retry_after() const {
  constexpr std::chrono::seconds longest = std::chrono::weeks(1);
  const std::string value(reply_.header("Retry-After"));
  const auto seconds = ascii::to_integer<std::int64_t>(value).value_or(
      curl_getdate(value.c_str(), nullptr) - std::time(nullptr));
  return std::clamp(std::chrono::seconds(seconds), {}, longest);
}

bool Answer::is_problem(std::string_view type) const {
  return !reply_.succeeded() && text("/type") == std::string(problem_prefix).append(type);
}

Error Answer::problem_at(const std::string& pointer) const {
  constexpr std::size_t longest_reason = 1000;
  std::string reason = text(pointer + "/detail");
  if (const std::string more = text(pointer + "/subproblems/0/detail"); !reason.contains(more)) {
    reason += ": " + more;
  }
  if (reason.empty()) reason = text(pointer + "/type");
  if (reason.empty()) reason = "it gave no reason, with status " + std::to_string(reply_.status);
  return {.fault = Fault::forbidden,
          .detail = "the authority says: " + text::one_line(reason, longest_reason),
          .retry_after = retry_after()};
}

Result<Answer> Answer::accepted() && {
  if (reply_.succeeded()) return std::move(*this);
  Error error = problem_at("");
  if (reply_.status == 429) {
    error.fault = Fault::rate_limited;
  } else if (reply_.status == 404) {
    error.fault = Fault::gone;
  } else if (reply_.status >= 500 || text("/type").empty()) {
    error.fault = Fault::unavailable;
  }
  return error;
}

}  // namespace tinyhop::acme
