#pragma once

#include <mutex>
#include <unordered_map>

#include "domain/account/actor.hpp"
#include "domain/base/changes.hpp"
#include "domain/base/clock.hpp"
#include "domain/base/crypto.hpp"
#include "domain/base/result.hpp"

namespace tinyhop::account {

// What a credential was found to be good for.
struct KnownActor {
  Actor actor;
  Instant until = Instant::max();
};

// Recent admissions, by the hash of the credential. Refusals are never kept, so nobody without a
// credential can fill it. Accounts change rarely and an entry costs three indexed reads to make
// again, so any change, or running out of room, empties it. Safe from any thread.
class ActorCache final : public ChangeListener {
 public:
  static constexpr std::size_t capacity = 10'000;

  // How stale an entry can get if word of a change never arrives.
  static constexpr Duration ttl = std::chrono::seconds(10);

  explicit ActorCache(const Clock& clock) : clock_(clock) {}

  // On a miss, calls `admit()` for a Result<KnownActor>, without holding the lock.
  Result<Actor> get(const Digest& credential, auto admit) {
    Lookup lookup = look_up(credential);
    if (lookup.actor) return std::move(*lookup.actor);
    KnownActor admission = TRY(admit());
    keep(credential, admission, lookup);
    return std::move(admission.actor);
  }

  // Even from a stale entry. Nobody if there is none.
  AccountId user_of(const Digest& credential);

  void on_changes(std::span<const Change> changes) override;

 private:
  struct Lookup {
    std::optional<Actor> actor;
    std::uint64_t generation;
    Tick began;
  };

  struct Entry {
    KnownActor admission;
    Tick stale_at;
  };

  struct DigestHash {
    std::size_t operator()(const Digest& digest) const { return digest.prefix(); }
  };

  Lookup look_up(const Digest& credential);
  void keep(const Digest& credential, const KnownActor& admission, const Lookup& miss);

  const Clock& clock_;

  std::mutex mutex_;              // Guards the rest.
  std::uint64_t generation_ = 0;  // Counts changes, so that what was read before one is not kept.
  std::unordered_map<Digest, Entry, DigestHash> entries_;
};

}  // namespace tinyhop::account
