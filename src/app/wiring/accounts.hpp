#pragma once

#include <memory>
#include <string>

#include "app/wiring/core.hpp"
#include "domain/account/account_admin.hpp"
#include "domain/account/credentials/authenticator.hpp"
#include "domain/account/credentials/keys.hpp"
#include "domain/account/credentials/setup.hpp"
#include "domain/account/credentials/sign_in.hpp"
#include "domain/account/credentials/tickets.hpp"
#include "domain/account/teams.hpp"
#include "domain/limit/limits.hpp"
#include "domain/link/services/link_admin.hpp"
#include "infra/crypto/argon2.hpp"
#include "infra/crypto/jwt_signer.hpp"
#include "infra/db/repos/account/db_account_repo.hpp"
#include "infra/db/repos/account/db_audit_repo.hpp"
#include "infra/db/repos/account/db_key_repo.hpp"
#include "infra/db/repos/account/db_session_repo.hpp"
#include "infra/db/repos/account/db_setup_repo.hpp"
#include "infra/db/repos/account/db_team_repo.hpp"
#include "infra/db/repos/account/db_ticket_repo.hpp"
#include "infra/http/api/accounts/account_routes.hpp"
#include "infra/http/routing/route.hpp"
#include "infra/http/routing/session_cookie.hpp"

namespace tinyhop::app {

// Users, teams and their credentials. It listens to the Core's changes, so it must be opened before
// other threads run, and outlive every write.
class Accounts {
 public:
  struct Secrets {
    std::string public_tokens;
    std::string admin_tokens;
    std::string manage_tokens;
    account::ManageTokens::Secrets later_manage_tokens;
  };

  static Result<std::unique_ptr<Accounts>> open(Core& core);

  Accounts(Core& core, const Secrets& secrets);

  account::Directory& directory() { return account_admin_; }
  account::AccountAdmin& account_admin() { return account_admin_; }
  account::Keys& keys() { return keys_; }
  account::Tickets& tickets() { return tickets_; }
  [[nodiscard]] const account::ManageTokens& manage_tokens() const { return manage_tokens_; }
  [[nodiscard]] const account::Setup& setup() const { return setup_; }
  account::Authenticator& public_authenticator() { return public_authenticator_; }
  account::SignIn public_sign_in(limit::Limits& limits) {
    return {public_authenticator_, account_repo_, passwords_, limits, core_.clock};
  }
  account::Authenticator& admin_authenticator() { return admin_authenticator_; }

  http::Routes public_routes(limit::Limits& limits, const http::api::ServiceFacts& facts);
  // `base_url` is that of the public listener.
  http::Routes admin_routes(limit::Limits& limits, const http::api::ServiceFacts& facts,
                            const std::string& base_url);
  http::Routes browser_routes(account::Listener listener, limit::Limits& limits,
                              const http::SessionCookie& cookie, link::LinkAdmin& links);

  Result<void> clean_up() { return tickets_.remove_expired(); }

 private:
  account::Authenticator::Parts authenticator_parts();

  Core& core_;
  std::string admin_secret_;
  crypto::Argon2 passwords_;
  crypto::JwtSigner public_signer_;
  crypto::JwtSigner admin_signer_;
  account::ManageTokens manage_tokens_;

  db::DbAccountRepo account_repo_{core_.database};
  db::DbKeyRepo key_repo_{core_.database};
  db::DbTeamRepo team_repo_{core_.database};
  db::DbTicketRepo ticket_repo_{core_.database};
  db::DbSessionRepo session_repo_{core_.database};
  db::DbSetupRepo setup_repo_{core_.database};
  db::DbAuditRepo audit_repo_{core_.database};

  account::AccountAdmin account_admin_{account_repo_, passwords_, core_.clock};
  account::Keys keys_{key_repo_, account_repo_, core_.random, core_.hasher, core_.clock};
  account::Teams teams_{team_repo_, account_repo_, core_.clock};
  account::Tickets tickets_;
  account::Setup setup_;
  account::AuditTrail audit_{audit_repo_};
  account::Authenticator public_authenticator_{account::Listener::public_, public_signer_,
                                               authenticator_parts()};
  account::Authenticator admin_authenticator_{account::Listener::admin, admin_signer_,
                                              authenticator_parts()};
};

}  // namespace tinyhop::app
