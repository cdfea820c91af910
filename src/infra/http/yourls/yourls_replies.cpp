#include "infra/http/yourls/yourls_replies.hpp"

#include <boost/json/serialize.hpp>

#include "domain/link/services/link_rules.hpp"
#include "infra/http/routing/replies.hpp"

namespace tinyhop::http::yourls {
namespace {

void append_xml(std::string& xml, std::string_view name, const boost::json::value& value) {
  xml.append("<").append(name).append(">");
  if (value.is_object()) {
    for (const auto& member : value.get_object()) append_xml(xml, member.key(), member.value());
  } else if (value.is_string()) {
    for (const char c : value.get_string()) {
      if (c == '<' || c == '>' || c == '&') {
        xml += c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;";
      } else {
        xml += ascii::is_control(c) ? ' ' : c;
      }
    }
  } else {
    xml += boost::json::serialize(value);
  }
  xml.append("</").append(name).append(">");
}

// The protocol has no 401, 409, 410 or 422.
int yourls_status(int status) {
  switch (status) {
    case 401: return 403;
    case 410: return 404;
    case 409:
    case 422: return 400;
    default: return status;
  }
}

std::string_view creation_failure_code(const Error& error) {
  if (error.field == "code") return "error:keyword";
  if (error.field == "url") {
    return error.detail == domains::own_link_refusal ? "error:noloop" : "error:nourl";
  }
  return error.fault == Fault::rate_limited ? "error:flood" : "error:refused";
}

}  // namespace

Response yourls_reply(const YourlsAnswer& answer, YourlsFormat format) {
  if (format == YourlsFormat::json) return json_reply(answer.members);
  if (format == YourlsFormat::simple) return reply(200, "text/plain; charset=utf-8", answer.simple);
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  append_xml(xml, "root", answer.members);
  return reply(200, "application/xml; charset=utf-8", xml + '\n');
}

Response yourls_failure(const Error& error, bool is_creation, YourlsFormat format) {
  const Response usual = problem(error);
  const int status = yourls_status(usual.status);
  const std::string message = error.field == "code" ? "keyword: " + error.detail : error.message();
  YourlsAnswer answer{{{"message", message},
                       {"errorCode", std::to_string(status)},
                       {"statusCode", std::to_string(status)}},
                      ""};  // Clients take any `simple` body for the short URL.
  if (is_creation) {
    answer.members["status"] = "fail";
    answer.members["code"] = creation_failure_code(error);
  }
  Response response = yourls_reply(answer, format);
  response.status = status;
  for (const auto& [name, value] : usual.headers) {
    if (name == "Retry-After" || name.starts_with("RateLimit")) {
      response.headers.emplace_back(name, value);
    }
  }
  return response;
}

}  // namespace tinyhop::http::yourls
