#pragma once

#include <string>

#include "domain/account/actor.hpp"
#include "domain/base/clock.hpp"

namespace tinyhop::account {

// Who changed what. A repository stores it in the same commit as the change itself.
struct AuditEntry {
  Instant at;
  std::string actor;           // By name, so that the entry outlives the account.
  std::string action;          // Such as `link.edit` or `user.lock`.
  std::string subject;         // A code, a name or a host.
  std::string detail;          // Never a secret.
  LinkId link = LinkId::none;  // Set so that purging the link erases `detail`.

  static AuditEntry of(const Actor& actor, Instant at, std::string action, std::string subject,
                       std::string detail = {}) {
    return {at, actor.name.empty() ? "(anonymous)" : actor.name, std::move(action),
            std::move(subject), std::move(detail)};
  }
};

}  // namespace tinyhop::account
