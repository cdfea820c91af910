#pragma once

#include <optional>

#include "domain/base/ids.hpp"
#include "domain/base/result.hpp"
#include "domain/link/link_key.hpp"

namespace tinyhop::link {

// The codes that have been issued. Calls may block, and are safe from any thread.
class CodeRepo {
 public:
  virtual ~CodeRepo() = default;

  // Nothing if the code is free. That of a purged link is taken, and has no owner.
  virtual Result<std::optional<AccountId>> owner_of(const LinkKey& key) = 0;
};

}  // namespace tinyhop::link
