#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/account/audit.hpp"
#include "domain/base/result.hpp"
#include "domain/link/link.hpp"
#include "domain/url/code.hpp"

namespace tinyhop::link {

struct NewLink {
  Link link;
  bool reusable = false;      // Its owner's earlier link to this target will do, and so will this.
  std::string fingerprint{};  // Of an idempotent request. An earlier link with the same will do.
  std::optional<std::int64_t> creator_mark{};
};

// Whether a link that was made reusable can still be given out in place of a new one.
inline bool stands_in_for(const Link& earlier, const Link& wanted) {
  return earlier.target == wanted.target && earlier.key.domain() == wanted.key.domain() &&
         status_of({.state = earlier.state, .expires_at = earlier.expires_at}, wanted.created_at) ==
             Status::active;
}

struct Insertion {
  enum class Kind {
    inserted,
    reused,
    replayed,
    outgrown,  // Replayed, but of `earlier` there is only the key and the owner: see max_growth.
    code_taken,
  };

  // How many bytes more than was sent the replayed links of one insertion may come to.
  static constexpr std::size_t max_growth = std::size_t{4} << 20U;

  Kind kind = Kind::inserted;
  std::optional<Link> earlier{};  // The link that was reused or replayed.
};

// Changes a link in place and says what it did, or leaves it alone and gives nothing. It may be
// called more than once, each time on the link as stored, and must not use the store.
using LinkEdit = std::function<Result<std::optional<account::AuditEntry>>(Link&)>;

// Where links are kept. Calls may block, are safe from any thread, and are durable on success.
class LinkRepo {
 public:
  virtual ~LinkRepo() = default;

  // One outcome for each. A code is taken if its domain has it, even as an alias or a tombstone.
  virtual Result<std::vector<Insertion>> insert(std::span<const NewLink> links) = 0;

  // Whether an idempotent request with this fingerprint has made a link.
  virtual Result<bool> has_made(std::string_view fingerprint) = 0;

  // By its code or an alias. Nothing for a purged link.
  virtual Result<std::optional<Link>> find(const LinkKey& key) = 0;

  // Edits each link that still exists, with no other change to it in between, and returns them.
  // All or nothing. Fails with `code_taken` if a link is given a code that is another's.
  // A changed link is never reused, and one made `purged` is erased but for its codes.
  virtual Result<std::vector<Link>> modify(std::span<const LinkId> ids, const LinkEdit& edit) = 0;

  // Erases those that are still retired, codes and all, and returns the codes that are now free.
  virtual Result<std::vector<url::Code>> release(std::span<const LinkId> ids) = 0;

  // For some of the links that a migration has listed, stores anew what they are found by. Returns
  // whether more remain.
  virtual Result<bool> refresh_outdated() = 0;

  // Drops some fingerprints and creator marks older than these. Returns whether more remain.
  virtual Result<bool> forget_creations(Instant fingerprints_before, Instant marks_before) = 0;
};

}  // namespace tinyhop::link
