#include "infra/acme/account.hpp"

#include <boost/json/serialize.hpp>

#include <utility>

namespace tinyhop::acme {

Result<Answer> Account::new_order(const boost::json::value& payload, const std::stop_token& stop) {
  TRY(join(stop));
  return post(directory_.text("/newOrder"), payload, stop);
}

Result<Answer> Account::post(const std::string& url, const boost::json::value& payload,
                             const std::stop_token& stop) {
  return send_as_member(url, boost::json::serialize(payload), stop);
}

Result<Answer> Account::get(const std::string& url, const std::stop_token& stop) {
  return send_as_member(url, "", stop);
}

// The authority gives the account that a key has already, but leaves its contact as it was.
Result<void> Account::join(const std::stop_token& stop) {
  if (!url_.empty()) return {};
  directory_ = TRY(TRY(send({.url = options_.directory}, stop)).accepted());
  if (directory_.text("/newAccount").empty()) {
    return Error{Fault::unavailable, options_.directory + " is no ACME directory"};
  }
  boost::json::object contact;
  if (!options_.email.empty()) contact["contact"] = boost::json::array{"mailto:" + options_.email};
  boost::json::object application = contact;
  application["termsOfServiceAgreed"] = true;
  const Answer account = TRY(
      TRY(send_signed(directory_.text("/newAccount"), boost::json::serialize(application), stop))
          .accepted());
  url_ = account.reply().header("Location");
  if (url_.empty()) return Error{Fault::unavailable, "the authority gave the account no URL"};
  if (account.reply().status == 200 && !contact.empty()) {
    TRY(send_signed(url_, boost::json::serialize(contact), stop));
  }
  return {};
}

Result<Answer> Account::send_as_member(const std::string& url, std::string_view payload,
                                       const std::stop_token& stop) {
  TRY(join(stop));
  Answer answer = TRY(send_signed(url, payload, stop));
  if (answer.is_problem("accountDoesNotExist")) {
    url_.clear();
    return Error{Fault::gone, "the authority has forgotten this service's account"};
  }
  return std::move(answer).accepted();
}

// An authority may refuse any nonce, and then sends another to use.
Result<Answer> Account::send_signed(const std::string& url, std::string_view payload,
                                    const std::stop_token& stop) {
  constexpr int most_nonces = 20;
  for (int nonces = 0; nonces < most_nonces; ++nonces) {
    if (nonce_.empty()) {
      TRY(TRY(send({.method = "HEAD", .url = directory_.text("/newNonce")}, stop)).accepted());
    }
    boost::json::object header{{"nonce", std::exchange(nonce_, {})}, {"url", url}};
    if (url_.empty()) header["jwk"] = key_.jwk();
    if (!url_.empty()) header["kid"] = url_;
    Answer answer = TRY(send({.method = "POST",
                              .url = url,
                              .headers = {{"Content-Type", "application/jose+json"}},
                              .body = key_.sign(std::move(header), payload)},
                             stop));
    if (!answer.is_problem("badNonce")) return answer;
  }
  return Error{Fault::unavailable, "the authority refused every nonce that it gave"};
}

Result<Answer> Account::send(outbound::Request request, const std::stop_token& stop) {
  if (!request.url.starts_with("https://")) {
    return Error{Fault::unavailable, "the authority's answer lacks an https URL that is needed"};
  }
  request.timeout = std::chrono::seconds(30);
  request.ca_file = options_.ca_file;
  Result<outbound::Reply> reply = client_.send(request, stop);
  if (!reply) {
    return Error{Fault::unavailable, "the authority cannot be reached: " + reply.error().detail};
  }
  if (const auto nonce = reply->header("Replay-Nonce"); !nonce.empty()) nonce_ = nonce;
  return Answer(*std::move(reply));
}

}  // namespace tinyhop::acme
