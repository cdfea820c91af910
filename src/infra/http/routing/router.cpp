#include "infra/http/routing/router.hpp"

#include <optional>

#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "domain/url/code.hpp"

namespace tinyhop::http {
namespace {

std::optional<std::vector<std::string>> captures_of(std::string_view pattern,
                                                    std::string_view path) {
  // A code at the top level never stands for one of the service's own names.
  if (pattern.starts_with("/{") && url::is_reserved(path.substr(1))) return std::nullopt;
  std::vector<std::string> captures;
  for (;;) {
    const std::string_view literal = ascii::take_until(pattern, '{');
    if (!path.starts_with(literal)) return std::nullopt;
    path.remove_prefix(literal.size());
    if (pattern.empty()) return path.empty() ? std::optional(std::move(captures)) : std::nullopt;

    const bool takes_rest = ascii::take_until(pattern, '}').ends_with("...");
    if (takes_rest && !path.ends_with(pattern)) return std::nullopt;
    const std::string_view taken =
        path.substr(0, takes_rest ? path.size() - pattern.size() : path.find('/'));
    const std::string& capture = captures.emplace_back(percent::decode(taken));
    if (capture.empty() || !utf8::is_printable(capture)) return std::nullopt;
    path.remove_prefix(taken.size());
  }
}

}  // namespace

Router::Match Router::find(Method method, std::string_view path) const {
  if (method == Method::head) method = Method::get;
  for (const Route& route : routes_) {
    if (route.method != method) continue;
    if (auto captures = captures_of(route.pattern, path)) return {&route, std::move(*captures)};
  }
  return {};
}

std::string Router::methods_for(std::string_view path) const {
  using enum Method;
  std::vector<std::string_view> names;
  for (const Method method : {get, head, post, put, patch, delete_}) {
    if (find(method, path).route != nullptr) names.push_back(name_of(method));
  }
  return ascii::join(names, ", ");
}

}  // namespace tinyhop::http
