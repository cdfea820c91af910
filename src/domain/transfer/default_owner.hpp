#pragma once

#include <optional>

#include "domain/account/account_admin.hpp"

namespace tinyhop::transfer {

// Who gets the links of an operator's import that names nobody: the first admin, or else the only
// user. An account that is locked or suspended does not count.
Result<std::optional<account::Owner>> default_owner(account::AccountAdmin& accounts);

}  // namespace tinyhop::transfer
