#pragma once

#include "domain/account/credentials/setup.hpp"
#include "domain/account/credentials/sign_in.hpp"
#include "domain/link/services/link_admin.hpp"
#include "infra/http/routing/route.hpp"
#include "infra/http/routing/session_cookie.hpp"

namespace tinyhop::http::api {

// The ways in which a browser gets and gives up its session at one listener.
struct BrowserSignIn {
  account::SignIn sign_in;
  account::Authenticator& authenticator;
  const account::Setup& setup;
  link::LinkAdmin& links;
  const SessionCookie& cookie;
  const Clock& clock;
};

Routes browser_routes(const BrowserSignIn& browser);

}  // namespace tinyhop::http::api
