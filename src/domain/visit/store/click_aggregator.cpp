#include "domain/visit/store/click_aggregator.hpp"

namespace tinyhop::visit {
namespace {

constexpr std::int64_t max_fold_weight = 32 << 20;
constexpr std::chrono::seconds traffic_window{2};
constexpr std::int64_t links_in_heavy_traffic = 5000;
constexpr std::chrono::seconds longest_wait{60};

// Only saves instances from repeating each other's work. No count depends on it.
constexpr std::chrono::seconds fold_lease{2};

// A writer is remembered so that a repeat of one of its batches is not counted again.
constexpr std::chrono::days writer_memory{30};
constexpr std::int64_t writers_always_remembered = 100'000;

// Retention cannot be undone, so it follows a leap of the clock only once that has lasted.
constexpr std::chrono::minutes smallest_leap{1};
constexpr std::chrono::hours leap_probation{24};

bool is_due(const JournalState& journal, Instant now) {
  if (journal.fold_touched_at)
    return std::chrono::abs(now - *journal.fold_touched_at) >= fold_lease;
  if (!journal.oldest) return false;
  return journal.recent_links < links_in_heavy_traffic || journal.weight >= max_fold_weight ||
         std::chrono::abs(now - *journal.oldest) >= longest_wait;
}

}  // namespace

Result<void> ClickAggregator::fold_if_due(const std::stop_token& stop) {
  const Instant now = clock_.now();
  const JournalState journal = TRY(repo_.journal_state(now - traffic_window));
  if (is_due(journal, now)) TRY(fold_once(stop));
  return settle_moves(stop);
}

Result<void> ClickAggregator::fold_all() {
  JournalState journal = TRY(repo_.journal_state(clock_.now()));
  for (const auto last = journal.newest; journal.oldest && journal.oldest <= last;) {
    TRY(fold_once({}));
    journal = TRY(repo_.journal_state(clock_.now()));
  }
  return settle_moves({});
}

Result<void> ClickAggregator::fold_once(const std::stop_token& stop) {
  const FoldClaim claim = TRY(repo_.claim(max_fold_weight));
  Fold fold(claim.batches, claim.done_through);
  if (!fold.unreadable().empty()) {
    const bool is_set_aside = TRY(repo_.set_aside(claim.number, fold.unreadable()));
    if (!is_set_aside) return {};
    for (const BatchId& id : fold.unreadable()) {
      unreadable_.note(UnreadableVisits::Effect::batch_set_aside,
                       {{"writer", id.writer}, {"sequence", id.sequence}});
    }
    return fold_once(stop);
  }
  do {
    fold.advance();
    const bool stored = TRY(repo_.store_step(claim.number, fold));
    if (!stored) break;
  } while (!fold.is_last_step() && !stop.stop_requested());
  return {};
}

Result<void> ClickAggregator::settle_moves(const std::stop_token& stop) {
  for (bool more = true; more && !stop.stop_requested();) more = TRY(repo_.settle_moves());
  return {};
}

Instant ClickAggregator::believed_now() {
  const Instant now = clock_.now();
  const Tick tick = clock_.tick();
  const Duration passed = tick - believed_at_;
  if (now > believed_ + passed + smallest_leap && passed < leap_probation) {
    log_.warn("the clock has leapt ahead, and visits.retention follows it only after a day");
    return believed_ + passed;
  }
  believed_at_ = tick;
  return believed_ = now;
}

Result<void> ClickAggregator::tidy(std::optional<Duration> retention, const std::stop_token& stop) {
  if (const std::int64_t left = TRY(repo_.retry_set_aside(stop)); left > 0) {
    log_.warn("unreadable statistics remain set aside", {{"records", left}});
  }
  if (retention) {
    const Day before = std::chrono::floor<std::chrono::days>(believed_now() - *retention);
    for (bool more = true; more && !stop.stop_requested();) more = TRY(repo_.strip_detail(before));
  }
  return repo_.forget_writers(clock_.now() - writer_memory, writers_always_remembered);
}

}  // namespace tinyhop::visit
