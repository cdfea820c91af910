#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "domain/clock.hpp"
#include "domain/result.hpp"
#include "infra/http/message.hpp"

namespace tinyhop::api {

http::Response reply(int status, std::string_view content_type, std::string body);
http::Response json_reply(const boost::json::value& body, int status = 200);
http::Response no_content();

// The one place where a Fault becomes an HTTP status and an RFC 9457 problem.
int status_of(Fault fault);
boost::json::object problem_json(const Error& error);
http::Response problem(const Error& error);

// Adds the headers that tell a client how or when to try again.
void add_advice(http::Response& response, const Error& error);

// For failures of HTTP itself, which the domain has no Fault for.
http::Response problem(int status, std::string_view detail);

// Null for nothing, or for empty text.
boost::json::value to_json(std::optional<Instant> instant);
boost::json::value text_or_null(std::string_view text);

boost::json::array json_array(const auto& items, auto to_value) {
  boost::json::array array;
  array.reserve(items.size());
  for (const auto& item : items) array.emplace_back(to_value(item));
  return array;
}

}  // namespace tinyhop::api
