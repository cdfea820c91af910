#pragma once

#include <string_view>
#include <vector>

#include "domain/abuse/host_set.hpp"
#include "domain/base/ids.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::abuse {

// What the filter keeps a copy of. Calls may block, and are safe from any thread.
class RestrictionRepo {
 public:
  virtual ~RestrictionRepo() = default;

  virtual Result<HostSet> banned_hosts() = 0;

  // Exactly that host, not a domain above it.
  virtual Result<bool> is_banned(std::string_view host) = 0;

  // Sorted.
  virtual Result<std::vector<AccountId>> suspended_accounts() = 0;
};

}  // namespace tinyhop::abuse
