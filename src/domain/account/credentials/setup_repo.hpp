#pragma once

#include "domain/account/account.hpp"
#include "domain/account/audit.hpp"

namespace tinyhop::account {

// Set-up is open until anyone, by any means, first becomes an admin. It never opens again.
// Calls may block, and are safe from any thread.
class SetupRepo {
 public:
  virtual ~SetupRepo() = default;

  virtual Result<bool> is_open() = 0;

  // Fails with `setup_is_over()` for all callers but one, in whatever process they run.
  virtual Result<Account> insert_first_admin(const Account& admin, const AuditEntry& audit) = 0;
};

inline Error setup_is_over() {
  return {Fault::gone, "this service has been set up already; sign in instead"};
}

}  // namespace tinyhop::account
