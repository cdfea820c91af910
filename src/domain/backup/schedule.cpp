#include "domain/backup/schedule.hpp"

#include <algorithm>

#include "domain/account/account.hpp"

namespace tinyhop::backup {

Result<void> Schedule::refresh() {
  const std::scoped_lock reading(store_mutex_);
  History stored = TRY(ports_.repo.history());
  const std::scoped_lock lock(mutex_);
  if (is_recorded_) static_cast<History&>(state_) = std::move(stored);
  return {};
}

Schedule::State Schedule::state() const {
  const std::scoped_lock lock(mutex_);
  State state = state_;
  state.is_running |= asker_.has_value();
  const Instant due_at = state.last ? state.last->made_at + interval_ : started_;
  state.is_overdue =
      (state.last || !state.error.empty()) && ports_.clock.now() > due_at + interval_;
  return state;
}

Result<void> Schedule::request(const account::Actor& actor) {
  TRY(account::require_admin(actor));
  const std::scoped_lock lock(mutex_);
  if (!state_.is_running) asker_ = actor;
  return {};
}

// A last backup that lies ahead means that the clock was wrong.
bool Schedule::is_due() const {
  if (ports_.clock.tick() < paused_until_) return false;
  const Instant now = ports_.clock.now();
  return !state_.last || now >= state_.last->made_at + interval_ || now < state_.last->made_at;
}

Result<void> Schedule::make_if_due(const std::stop_token& stop) {
  TRY(refresh());
  std::unique_lock lock(mutex_);
  const std::optional<account::Actor> asker = asker_;
  if (!asker && !is_due()) return {};
  lock.unlock();
  // A new machine starts before it is restored, and what it has then must not become the newest.
  if (!asker && TRY(ports_.repo.is_database_blank())) return {};

  const Result<BackupMaker::Made> made = make(asker.value_or({.name = "(schedule)"}), stop);
  if (made) {
    const StoredFile file = made->backup.file();
    ports_.log.info("made a backup",
                    {{"name", file.name}, {"bytes", file.size}, {"removed", made->removed}});
  } else if (!stop.stop_requested()) {
    ports_.log.warn("a backup failed", {{"cause", made.error().message()}});
  }
  return {};
}

Result<BackupMaker::Made> Schedule::make(const account::Actor& actor, const std::stop_token& stop) {
  using namespace std::chrono_literals;
  std::unique_lock lock(mutex_);
  state_.is_running = true;
  asker_.reset();
  lock.unlock();

  const Instant start = ports_.clock.now();
  Result<BackupMaker::Made> made = ports_.maker.make(stop);
  // Neither a stop nor another process's turn is a failure of the backups.
  if (made || !(stop.stop_requested() || made.is(Fault::conflict))) record(made, actor, start);

  lock.lock();
  state_.is_running = false;
  pause_ =
      made ? Duration() : std::min({std::max<Duration>(2 * pause_, 1min), interval_, Duration(1h)});
  paused_until_ = ports_.clock.tick() + pause_;
  return made;
}

void Schedule::record(const Result<BackupMaker::Made>& made, const account::Actor& actor,
                      Instant start) {
  const std::scoped_lock writing(store_mutex_);
  History history{state().last, made ? "" : made.error().message()};
  std::optional<account::AuditEntry> audit;
  if (made) {
    history.last = {made->backup.file(), start};
    audit = account::AuditEntry::of(actor, start, "backup.create", history.last->file.name);
    if (const auto& failure = made->removal_failure) {
      history.error = "older backups cannot be removed: " + failure->message();
      ports_.log.warn("older backups cannot be removed", {{"cause", failure->detail}});
    }
  }
  const bool is_recorded = static_cast<bool>(ports_.repo.record(history, audit));
  const std::scoped_lock lock(mutex_);
  static_cast<History&>(state_) = std::move(history);
  is_recorded_ = is_recorded;
}

}  // namespace tinyhop::backup
