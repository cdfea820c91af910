#pragma once

#include <boost/json/object.hpp>

#include <string>

#include "domain/base/result.hpp"
#include "infra/http/message.hpp"

namespace tinyhop::http::yourls {

enum class YourlsFormat { xml, json, simple };

// An answer in each of the protocol's shapes.
struct YourlsAnswer {
  boost::json::object members;
  std::string simple;
};

Response yourls_reply(const YourlsAnswer& answer, YourlsFormat format);

// `is_creation` adds the `status` and `code` by which clients tell why shortening failed.
Response yourls_failure(const Error& error, bool is_creation, YourlsFormat format);

}  // namespace tinyhop::http::yourls
