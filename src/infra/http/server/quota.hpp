#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>

#include "domain/base/clock.hpp"
#include "domain/limit/caller.hpp"
#include "infra/http/server/waker.hpp"

namespace tinyhop::http {

// A limited amount of something that the connections of all loops draw on, and can give back at
// any time. Any client may use all that is free. When a claim does not fit, room is taken from the
// client that holds most, so the claim fails only if that is its own.
//
// One address may stand for many people. So of that client's claims, the one revoked is the one
// whose size times age is greatest, which is hardly ever a small or a new one.
class Quota {
 public:
  class Claim;

  explicit Quota(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] std::size_t used() const;

 private:
  // The largest first, and of equals the one that has kept its place longest.
  struct Rank {
    std::size_t size = 0;
    std::uint64_t serial = 0;

    bool operator<(const Rank& other) const {
      return std::tie(other.size, serial) < std::tie(size, other.serial);
    }
  };

  struct Holder {
    Rank rank;
    std::map<Rank, Claim*> claims;
  };

  using Holders = std::map<limit::Caller, Holder>;

  bool grant(Claim& claim, limit::Caller client, std::size_t size, Tick now);
  void enter(Claim& claim, limit::Caller client, std::size_t size);
  void remove(Claim& claim);
  void set_total(Holder& holder, std::size_t total);
  Claim& choose_loser(Claim& asker, Tick now);

  const std::size_t limit_;
  mutable std::mutex mutex_;  // Guards the rest, and each claim's `rank_` and `holder_`.
  std::size_t used_ = 0;
  std::uint64_t last_serial_ = 0;
  Holders holders_;
  std::map<Rank, Holder*> ranking_;
};

// What one connection holds. For its loop's thread only. While it is empty, it takes no lock.
class Quota::Claim {
 public:
  // `on_revoked` tells the connection to let go. Until it has, the quota is overdrawn.
  Claim(Quota& quota, Waker on_revoked) : quota_(quota), on_revoked_(on_revoked) {}
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() { release(); }

  // False if it is refused, or has been revoked. It is then empty.
  [[nodiscard]] bool resize(limit::Caller client, std::size_t size, Tick now) {
    if (size == 0) release();
    return size == 0 || (size == size_ && !is_revoked()) || quota_.grant(*this, client, size, now);
  }

  void release();

  [[nodiscard]] bool is_revoked() const { return is_revoked_; }

  // Its age counts from when it was last empty, unless this says otherwise. With `Tick::max()` it
  // is lost only to a client that holds less.
  void age_from(Tick start) { start_.store(start, std::memory_order_relaxed); }

 private:
  friend Quota;

  [[nodiscard]] double cost(Tick now) const;

  Quota& quota_;
  Waker on_revoked_;
  std::size_t size_ = 0;  // As last granted.
  std::atomic<Tick> start_{};
  std::atomic<bool> is_revoked_ = false;
  Rank rank_;  // Of size 0 unless it is entered.
  Holders::iterator holder_;
};

}  // namespace tinyhop::http
