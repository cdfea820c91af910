#pragma once

#include <cstdint>
#include <string_view>

#include "domain/base/result.hpp"
#include "domain/limit/caller.hpp"

namespace tinyhop::limit {

// How much each caller may ask for. Every check spends from the allowance, or fails with
// `rate_limited` and spends nothing. Safe from any thread.
class Limits {
 public:
  virtual ~Limits() = default;

  // One API request by a signed-in user, charged by its size to the key or else to the user.
  virtual Result<void> request(const Requester& from) = 0;

  // `count` new links. For a user, what `request` has charged counts towards them.
  virtual Result<void> creation(const Requester& from, std::int64_t count) = 0;

  // Gives back to everyone what was charged for `count` links that did not come to exist.
  virtual void links_not_made(const Caller& caller, std::int64_t count) = 0;

  // A resolve, a preview or a QR code, by someone who is not signed in.
  virtual Result<void> lookup(const IpAddress& address) = 0;

  virtual Result<void> report(const IpAddress& address) = 0;

  // An attempt counts as failed from its start, so that guesses in parallel gain nothing.
  virtual Result<void> sign_in(const IpAddress& address, std::string_view name) = 0;
  virtual void sign_in_succeeded(const IpAddress& address, std::string_view name) = 0;

  // The same for the password of a link, with allowances of its own.
  virtual Result<void> guess(const IpAddress& address, LinkId link) = 0;
  virtual void guess_succeeded(const IpAddress& address, LinkId link) = 0;

  // Never waits for anything but a short lock, so an event loop may call it.
  virtual Result<void> redirect(const IpAddress& address) = 0;
};

}  // namespace tinyhop::limit
