#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "domain/visit/store/fold.hpp"
#include "domain/visit/store/unreadable.hpp"

namespace tinyhop::visit {

// The journal as all instances have left it.
struct JournalState {
  std::optional<Instant> oldest{};  // When its batches were stored, by their servers' clocks.
  std::optional<Instant> newest{};
  std::int64_t weight = 0;
  std::int64_t recent_links = 0;             // Summed over the recent batches.
  std::optional<Instant> fold_touched_at{};  // Set while a fold is unfinished.
};

// A fixed set of batches, and how far folding them has got.
struct FoldClaim {
  std::int64_t number = 0;
  LinkId done_through = LinkId::none;
  std::vector<Batch> batches{};
};

// Calls may block. Any number of instances may make any of them at once.
class FoldRepo {
 public:
  virtual ~FoldRepo() = default;

  virtual Result<JournalState> journal_state(Instant recent_since) = 0;

  // The unfinished fold if there is one, or else a new one of the oldest batches, up to about
  // `max_weight`.
  virtual Result<FoldClaim> claim(std::int64_t max_weight) = 0;

  // Takes batches out of a fold, noting how far they have been counted, and voids every claim on
  // it. Returns false, and changes nothing, if this claim is already void.
  virtual Result<bool> set_aside(std::int64_t claim_number, std::span<const BatchId> batches) = 0;

  // Stores the fold's current step atomically; the last step also removes the batches. Returns
  // false, and changes nothing, if the step has already been stored.
  virtual Result<bool> store_step(std::int64_t claim_number, Fold& fold) = 0;

  // Each does a transaction's worth of work, and returns whether there may be more.
  virtual Result<bool> settle_moves() = 0;
  virtual Result<bool> strip_detail(Day before) = 0;

  // Puts back whatever was set aside and can now be read. Returns how many records are left.
  virtual Result<std::int64_t> retry_set_aside(const std::stop_token& stop) = 0;

  // Spares the `kept` that were heard from last, however long ago the clock says that was.
  virtual Result<void> forget_writers(Instant silent_since, std::int64_t kept) = 0;
};

// Decides when the journal is folded into statistics, and when their detail goes.
class ClickAggregator {
 public:
  ClickAggregator(FoldRepo& repo, const Clock& clock, Log& log, UnreadableVisits& unreadable)
      : repo_(repo), clock_(clock), log_(log), unreadable_(unreadable) {}

  // To be called a few times a second. Folds at once when traffic is light. When it is heavy,
  // batches are left to gather, since most of the cost is for each link and not for each click.
  Result<void> fold_if_due(const std::stop_token& stop = {});

  // Folds all that the journal held at the call, whoever else is at it.
  Result<void> fold_all();

  // Retries what was set aside, and strips the days that ended more than `retention` ago. For one
  // thread at a time.
  Result<void> tidy(std::optional<Duration> retention, const std::stop_token& stop = {});

 private:
  Instant believed_now();
  Result<void> fold_once(const std::stop_token& stop);
  Result<void> settle_moves(const std::stop_token& stop);

  FoldRepo& repo_;
  const Clock& clock_;
  Log& log_;
  UnreadableVisits& unreadable_;
  Instant believed_ = clock_.now();  // The last time that retention went by, and when that was.
  Tick believed_at_ = clock_.tick();
};

}  // namespace tinyhop::visit
