#pragma once

#include <string_view>

#include "domain/account/actor.hpp"
#include "domain/result.hpp"

namespace tinyhop::account {

// The gate of one listener. Calls may block, and are safe from any thread.
class Authenticator {
 public:
  virtual ~Authenticator() = default;

  // Takes an API key, a signed token or a manage token. Fails with `unauthenticated` and the cause.
  virtual Result<Actor> authenticate(std::string_view credential) = 0;

  // The user whom the credential has lately let in, or nobody. It may have been revoked since, so
  // this grants nothing. Never waits for anything but a short lock, so an event loop may call it.
  virtual AccountId recall(std::string_view credential) = 0;
};

}  // namespace tinyhop::account
