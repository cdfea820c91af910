#include "app/wiring/accounts.hpp"

#include "infra/http/api/accounts/browser_routes.hpp"

namespace tinyhop::app {
namespace {

// The server role may not know it. An instance with only that role signs with one of its own.
Result<std::string> admin_token_secret(Core& core) {
  auto shared = db::DbSecretRepo(core.database.admin(), core.random).secret("admin_tokens");
  if (!shared.is(Fault::forbidden)) return shared;
  core.log.info("without database.admin_url, this instance cannot change users or bans");
  return core.random.base62(db::DbSecretRepo::length);
}

}  // namespace

Result<std::unique_ptr<Accounts>> Accounts::open(Core& core) {
  Secrets secrets;
  secrets.public_tokens = TRY(core.secrets.secret("public_tokens"));
  secrets.admin_tokens = TRY(admin_token_secret(core));
  secrets.manage_tokens = TRY(core.secrets.secret("manage_tokens"));
  for (auto& [first_link, secret] : TRY(core.secrets.numbered("manage_tokens."))) {
    secrets.later_manage_tokens.emplace(LinkId{first_link}, std::move(secret));
  }
  return std::make_unique<Accounts>(core, secrets);
}

Accounts::Accounts(Core& core, const Secrets& secrets)
    : core_(core),
      admin_secret_(secrets.admin_tokens),
      public_signer_(core.hasher, secrets.public_tokens),
      admin_signer_(core.hasher, secrets.admin_tokens),
      manage_tokens_(core.hasher, secrets.manage_tokens, secrets.later_manage_tokens),
      tickets_(ticket_repo_, account_repo_, passwords_, core.random, core.hasher, core.clock,
               core.settings.access.invitation_lifetime),
      setup_(setup_repo_, passwords_, core.hasher, core.clock, secrets.admin_tokens) {
  core.changes.subscribe(public_authenticator_.cache());
  core.changes.subscribe(admin_authenticator_.cache());
}

http::Routes Accounts::public_routes(limit::Limits& limits, const http::api::ServiceFacts& facts) {
  const account::SignIn sign_in = public_sign_in(limits);
  return http::joined({http::api::session_routes(sign_in, account_admin_, teams_, facts),
                       http::api::credential_routes(sign_in, keys_, tickets_),
                       http::api::team_routes(teams_)});
}

http::Routes Accounts::admin_routes(limit::Limits& limits, const http::api::ServiceFacts& facts,
                                    const std::string& base_url) {
  const account::SignIn sign_in(admin_authenticator_, account_repo_, passwords_, limits,
                                core_.clock);
  return http::joined({http::api::session_routes(sign_in, account_admin_, teams_, facts),
                       http::api::user_routes(account_admin_), http::api::admin_team_routes(teams_),
                       http::api::ticket_routes(tickets_, base_url),
                       http::api::audit_routes(audit_)});
}

http::Routes Accounts::browser_routes(account::Listener listener, limit::Limits& limits,
                                      const http::SessionCookie& cookie, link::LinkAdmin& links) {
  account::Authenticator& authenticator =
      listener == account::Listener::admin ? admin_authenticator_ : public_authenticator_;
  const account::SignIn sign_in(authenticator, account_repo_, passwords_, limits, core_.clock);
  return http::api::browser_routes({sign_in, authenticator, setup_, links, cookie, core_.clock});
}

account::Authenticator::Parts Accounts::authenticator_parts() {
  return {.accounts = account_repo_,
          .keys = key_repo_,
          .teams = team_repo_,
          .sessions = session_repo_,
          .manage_tokens = manage_tokens_,
          .random = core_.random,
          .hasher = core_.hasher,
          .clock = core_.clock,
          .token_lifetime = core_.settings.access.token_lifetime,
          .session_lifetime = core_.settings.access.session_lifetime,
          .public_admin_secret = core_.settings.access.public_admin ? admin_secret_ : ""};
}

}  // namespace tinyhop::app
