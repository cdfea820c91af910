#include "domain/limit/policy.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "domain/base/ascii.hpp"

namespace tinyhop::limit {
namespace {

using std::chrono::seconds;

constexpr seconds second{1};
constexpr seconds minute = std::chrono::minutes(1);
constexpr seconds hour = std::chrono::hours(1);

// How many addresses must spend all their sign-ins on one name before that name is guarded, and
// how many tries each network has at it from then on.
constexpr std::size_t addresses_per_name = 3;
constexpr std::size_t tries_per_network = 3;

Allowance per(seconds window, std::string_view name, std::size_t limit,
              Mechanism mechanism = Mechanism::sliding_window) {
  return {name, mechanism, static_cast<std::int64_t>(limit), window};
}

Allowance bucket(std::string_view name, std::size_t burst, std::size_t per_second) {
  const seconds time_to_fill((burst + per_second - 1) / per_second);
  Allowance allowance = per(time_to_fill, name, burst, Mechanism::token_bucket);
  allowance.refill = static_cast<std::int64_t>(per_second);
  return allowance;
}

std::string prefix_of(const IpAddress& address, std::size_t v4_bytes, std::size_t v6_bytes) {
  const std::span bytes(address.bytes);
  const auto prefix = address.is_v4() ? bytes.last(4).first(v4_bytes) : bytes.first(v6_bytes);
  return {prefix.begin(), prefix.end()};
}

std::string client_of(const IpAddress& address) {
  return Caller(address).text();
}

std::string key_or_user_of(const Requester& from) {
  return from.key_id != 0 ? 'k' + std::to_string(from.key_id) : from.caller.text();
}

std::string folded_name(std::string_view name) {
  constexpr std::size_t longest = 64;
  return ascii::lower(ascii::trim(name).substr(0, longest));
}

std::string name_from_network(const IpAddress& address, std::string_view name) {
  return (address.is_v4() ? '4' : '6') + prefix_of(address, 3, 6) + folded_name(name);
}

Error explain(const Refusal& refusal) {
  const Allowance& allowance = refusal.charge->allowance;
  const std::string name(allowance.name);
  const std::string rule = "the " + name + " limit of " + std::to_string(refusal.limit) + " in " +
                           std::to_string(allowance.window.count()) + " s";
  Error error{
      .fault = Fault::rate_limited,
      .detail = "this is more than " + rule + " can ever admit at once; send smaller batches",
      .retry_after = allowance.window,
      .quota = Quota{name, refusal.limit, refusal.remaining, allowance.window}};
  // A share that others have narrowed is whole again once their spending has left the window.
  if (refusal.charge->cost <= std::max(refusal.limit, allowance.limit)) {
    if (refusal.wait != Duration::max()) {
      error.retry_after = std::chrono::ceil<seconds>(refusal.wait);
    }
    error.detail =
        "over " + rule + "; try again in " + std::to_string(error.retry_after.count()) + " s";
  }
  return error;
}

}  // namespace

Policy::Policy(const Rates& rates, std::unique_ptr<Ledger> ledger)
    : ledger_(std::move(ledger)),
      requests_(bucket("requests", rates.key_burst, rates.key_requests_per_second)),
      anonymous_creations_(per(hour, "anonymous-creations", rates.anonymous_creations_per_hour)),
      all_creations_(
          per(minute, "global-creations", rates.global_creations_per_minute, Mechanism::elastic)),
      creation_share_(
          per(minute, "creation-share", share_of(all_creations_.limit), Mechanism::share)),
      lookups_(per(minute, "lookups", rates.lookups_per_minute)),
      reports_(per(hour, "reports", rates.reports_per_hour)),
      sign_ins_{per(hour, "sign-ins", rates.failed_sign_ins_per_hour),
                per(hour, "name-sign-ins", addresses_per_name * rates.failed_sign_ins_per_hour),
                per(hour, "network-sign-ins", tries_per_network)},
      guesses_{per(hour, "guesses", rates.failed_sign_ins_per_hour),
               per(hour, "link-guesses", addresses_per_name * rates.failed_sign_ins_per_hour),
               per(hour, "network-guesses", tries_per_network)},
      redirects_(per(minute, "redirects", rates.redirects_per_address_per_minute)),
      all_redirects_(per(second, "global-redirects", rates.global_redirects_per_second)) {
  redirects_.per_process = all_redirects_.per_process = true;
}

Result<void> Policy::request(const Requester& from) {
  return spend({{requests_, key_or_user_of(from), cost_of(from)}});
}

// At most a full bucket, so that a body of any legal size can be sent.
std::int64_t Policy::cost_of(const Requester& from) const {
  return std::min(requests_.limit, static_cast<std::int64_t>(1 + from.bytes / bytes_per_unit));
}

Result<void> Policy::creation(const Requester& from, std::int64_t count) {
  if (count == 0) return {};
  const Charge everyone{all_creations_, {}, count};
  const Charge share{creation_share_, from.caller.text(), count};
  if (!from.caller.is_account()) {
    return spend({{anonymous_creations_, share.subject, count}, everyone, share});
  }
  // A batch that no bucket holds is charged whole, so that it is told so and not to wait.
  const std::int64_t unpaid = count > requests_.limit ? count : count - cost_of(from);
  if (unpaid <= 0) return spend({everyone, share});
  return spend({{requests_, key_or_user_of(from), unpaid}, everyone, share});
}

void Policy::links_not_made(const Caller& caller, std::int64_t count) {
  if (count <= 0) return;
  ledger_->refund(
      std::array{Charge{all_creations_, {}, count}, Charge{creation_share_, caller.text(), count}});
}

Result<void> Policy::lookup(const IpAddress& address) {
  return spend({{lookups_, client_of(address)}});
}

Result<void> Policy::report(const IpAddress& address) {
  return spend({{reports_, client_of(address)}});
}

Result<void> Policy::sign_in(const IpAddress& address, std::string_view name) {
  return attempt(sign_ins_, address, name);
}

void Policy::sign_in_succeeded(const IpAddress& address, std::string_view name) {
  take_back(sign_ins_, address, name);
}

Result<void> Policy::guess(const IpAddress& address, LinkId link) {
  return attempt(guesses_, address, std::to_string(std::to_underlying(link)));
}

void Policy::guess_succeeded(const IpAddress& address, LinkId link) {
  take_back(guesses_, address, std::to_string(std::to_underlying(link)));
}

// A flat limit per name would let anyone lock its user out. So a name that has used up its own
// still has a few tries from each network, and guessers shut out only the networks they are in.
Result<void> Policy::attempt(const Attempts& attempts, const IpAddress& address,
                             std::string_view name) {
  const Charge client{attempts.by_address, client_of(address)};
  const std::array usual{client, Charge{attempts.by_name, folded_name(name)}};
  const auto refusal = ledger_->spend(usual);
  if (!refusal) return {};
  if (refusal->charge == &usual.front()) return explain(*refusal);
  return spend({client, {attempts.by_network, name_from_network(address, name)}});
}

// Only this attempt is taken back, or signing in to one's own account would buy more guesses.
void Policy::take_back(const Attempts& attempts, const IpAddress& address, std::string_view name) {
  ledger_->refund(std::array{Charge{attempts.by_address, client_of(address)},
                             Charge{attempts.by_name, folded_name(name)},
                             Charge{attempts.by_network, name_from_network(address, name)}});
}

Result<void> Policy::redirect(const IpAddress& address) {
  if (redirects_.limit == 0 && all_redirects_.limit == 0) return {};
  if (redirects_.limit == 0) return spend({{all_redirects_, {}}});
  if (all_redirects_.limit == 0) return spend({{redirects_, client_of(address)}});
  return spend({{redirects_, client_of(address)}, {all_redirects_, {}}});
}

Result<void> Policy::spend(std::initializer_list<Charge> charges) {
  if (const auto refusal = ledger_->spend(charges)) return explain(*refusal);
  return {};
}

}  // namespace tinyhop::limit
