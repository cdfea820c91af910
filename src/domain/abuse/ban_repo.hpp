#pragma once

#include <span>
#include <string>

#include "domain/account/account.hpp"
#include "domain/account/audit.hpp"

namespace tinyhop::abuse {

struct Ban {
  std::string host;
  std::string reason;
  Instant created_at;
};

struct BanQuery {
  std::string containing{};
  std::string covering{};  // A host: only a ban on it, and those on the domains that it is under.
  std::string after{};     // A host.
  std::int64_t size = account::default_page_size;
};

// Calls may block, and are safe from any thread.
class BanRepo {
 public:
  virtual ~BanRepo() = default;

  // Fails with `conflict` if that host is banned already.
  virtual Result<void> insert(const Ban& ban, const account::AuditEntry& audit) = 0;

  // Fails with `not_found`.
  virtual Result<void> remove(std::string_view host, const account::AuditEntry& audit) = 0;

  // In the order of their hosts.
  virtual Result<account::Page<Ban>> list(const BanQuery& query) = 0;

  // Returns how many were new, and keeps `audit` only if any was. Running servers do not learn of
  // these bans until `announce_all`, which has them read the whole list.
  virtual Result<std::int64_t> insert_quietly(std::span<const std::string> hosts,
                                              std::string_view reason,
                                              const account::AuditEntry& audit) = 0;
  virtual Result<void> announce_all() = 0;
};

}  // namespace tinyhop::abuse
