#include "infra/http/routing/cors.hpp"

namespace tinyhop::http {

void Cors::annotate(const Request& request, Response& response) const {
  if (origins_.empty()) return;
  auto& headers = response.headers;
  headers.emplace_back("Vary", "Origin");
  const std::string_view origin = request.header("Origin");
  const auto fits = [&](const std::string& allowed) {
    return allowed == "*" || ascii::equal_ignoring_case(allowed, origin);
  };
  if (origin.empty() || std::ranges::none_of(origins_, fits)) return;

  headers.emplace_back("Access-Control-Allow-Origin", origin);
  if (request.method == Method::options) {
    headers.emplace_back("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    headers.emplace_back("Access-Control-Allow-Headers",
                         "Authorization, Content-Type, Idempotency-Key");
    headers.emplace_back("Access-Control-Max-Age", "3600");
  } else {
    headers.emplace_back("Access-Control-Expose-Headers",
                         "Location, RateLimit, RateLimit-Policy, Retry-After, X-Request-Id");
  }
}

}  // namespace tinyhop::http
