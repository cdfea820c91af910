#include "infra/http/redirect/https_redirect.hpp"

#include <algorithm>
#include <array>

#include "domain/base/percent.hpp"
#include "domain/redirect/query.hpp"
#include "infra/http/routing/replies.hpp"

namespace tinyhop::http {
namespace {

// In a query or a form, or quoted as in JSON and multipart forms. The session's cookie does not
// count: a browser sends one from before there was TLS unasked, and it is not believed here.
bool has_credential(const Request& request, bool is_api) {
  constexpr std::array<std::string_view, 3> secrets{"password", "signature", "token"};
  const auto is_given = [&](std::string_view name) {
    return (is_api && redirect::has_parameter(request.query, name)) ||
           redirect::has_parameter(request.body, name) ||
           request.body.contains('"' + std::string(name) + '"');
  };
  return !request.header("Authorization").empty() || std::ranges::any_of(secrets, is_given);
}

}  // namespace

Response HttpsRedirect::answer(const Request& request) const {
  const std::string origin =
      domains::base_url_on(origin_, domains_.serving(request.header("Host")).key());
  // The query of a short link is its target's business.
  if (has_credential(request, request.path.contains("/api/") || request.path.ends_with(".php"))) {
    return problem({Fault::forbidden, "credentials are taken only at " + origin +
                                          "; these came unencrypted, so consider changing them"});
  }
  std::string target(request.path);
  if (!request.query.empty()) target.append("?").append(request.query);
  const auto is_printable = [](char c) { return ascii::is_ascii(c) && !ascii::is_control(c); };
  return {308,
          {{"Location", origin + percent::encode(target, is_printable)},
           {"Cache-Control", "no-store"}}};
}

}  // namespace tinyhop::http
