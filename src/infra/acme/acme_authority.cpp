#include "infra/acme/acme_authority.hpp"

#include <algorithm>

#include "domain/base/ascii.hpp"
#include "infra/tls/identity.hpp"

namespace tinyhop::acme {
namespace {

using certificate::Order;

// The JSON pointer to an authorization's HTTP challenge. Empty if it has none.
std::string http_challenge_in(const Answer& authorization) {
  for (int place = 0;; ++place) {
    std::string pointer = "/challenges/" + std::to_string(place);
    const std::string type = authorization.text(pointer + "/type");
    if (type == "http-01") return pointer;
    if (type.empty()) return {};
  }
}

bool is_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return ascii::is_alphanumeric(c) || c == '-' || c == '_';
  });
}

}  // namespace

Result<Order> AcmeAuthority::place(std::string_view name, const std::stop_token& stop) {
  const boost::json::object identifier{{"type", "dns"}, {"value", name}};
  const Answer placed = TRY(account_.new_order(
      boost::json::object{{"identifiers", boost::json::array(1, identifier)}}, stop));
  Order order{std::string(placed.reply().header("Location")), tls::generate_key()};
  if (order.url.empty()) return Error{Fault::unavailable, "the authority gave the order no URL"};
  if (placed.text("/status") != "pending") return order;

  const Answer authorization = TRY(account_.get(placed.text("/authorizations/0"), stop));
  if (authorization.text("/status") != "pending") return order;
  order.token = authorization.text(http_challenge_in(authorization) + "/token");
  if (!is_token(order.token)) {
    return Error{Fault::forbidden, "the authority offers no HTTP challenge for this name"};
  }
  order.proof = account_.key().proof_of(order.token);
  return order;
}

auto AcmeAuthority::advance(std::string_view name, Order& order, const std::stop_token& stop)
    -> Result<Progress> {
  Answer placed = TRY(account_.get(order.url, stop));
  if (placed.text("/status") == "ready") {
    const boost::json::object request{{"csr", TRY(certificate_request(name, order.key))}};
    placed = TRY(account_.post(placed.text("/finalize"), request, stop));
  }
  const std::string status = placed.text("/status");
  if (status == "valid") return download(name, placed.text("/certificate"), order.key, stop);
  if (status == "processing") return Wait{placed.retry_after()};
  return authorize(placed, order, stop);
}

// The reason why an order is invalid is usually in its challenge.
auto AcmeAuthority::authorize(const Answer& placed, Order& order, const std::stop_token& stop)
    -> Result<Progress> {
  const Answer authorization = TRY(account_.get(placed.text("/authorizations/0"), stop));
  const std::string challenge = http_challenge_in(authorization);
  if (authorization.text("/status") == "invalid") {
    return authorization.problem_at(challenge + "/error");
  }
  if (placed.text("/status") != "pending") {
    if (!placed.text("/error/type").empty()) return placed.problem_at("/error");
    return Error{Fault::gone, "the order has lapsed"};
  }
  if (order.is_proof_offered || authorization.text(challenge + "/status") != "pending") {
    return Wait{authorization.retry_after()};
  }
  TRY(account_.post(authorization.text(challenge + "/url"), boost::json::object(), stop));
  order.is_proof_offered = true;
  return Wait{};
}

auto AcmeAuthority::download(std::string_view name, const std::string& url, const std::string& key,
                             const std::stop_token& stop) -> Result<Progress> {
  const std::string chain = TRY(account_.get(url, stop)).reply().body;
  const Result<tls::Identity> identity = tls::Identity::parse(chain, key);
  if (!identity || !identity->covers(name)) {
    return Error{Fault::invalid, "the authority sent no certificate for this name and its key"};
  }
  return certificate::Issued{chain, key, identity->validity()};
}

}  // namespace tinyhop::acme
