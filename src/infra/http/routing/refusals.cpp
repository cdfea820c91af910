#include "infra/http/routing/refusals.hpp"

#include "infra/http/routing/replies.hpp"

namespace tinyhop::http {

bool wants_page(const Request& request) {
  const std::string_view accept = request.header("Accept");
  return accept.find("text/html") < accept.find("json");
}

bool gets_page(const Request& request) {
  return wants_page(request) && !request.path.starts_with("/api/");
}

Response Refusals::of(const Request& request, const Error& error) const {
  const SharedResponse page = page_for(request, error.fault);
  if (page == nullptr) return problem(error);
  Response response = *page;
  add_advice(response, error);
  return response;
}

SharedResponse Refusals::shared(const Request& request, const Error& error) const {
  const bool needs_no_advice = error.fault == Fault::not_found || error.fault == Fault::gone;
  SharedResponse page = needs_no_advice ? page_for(request, error.fault) : nullptr;
  return page ? std::move(page) : share(of(request, error));
}

SharedResponse Refusals::page_for(const Request& request, Fault fault) const {
  if (!gets_page(request)) return nullptr;
  const auto page = pages_.find(fault);
  return page == pages_.end() ? nullptr : page->second;
}

}  // namespace tinyhop::http
