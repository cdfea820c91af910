#include "domain/backup/schedule.hpp"

#include <algorithm>

#include "domain/account/account.hpp"

namespace tinyhop::backup {

// What this process has made stands even if the database, being full, could not record it.
Result<void> Schedule::refresh() {
  std::optional<LastBackup> stored = TRY(ports_.repo.last());
  const std::scoped_lock lock(mutex_);
  if (stored && (!state_.last || stored->file.name > state_.last->file.name)) {
    state_.last = std::move(stored);
    state_.error.clear();
  }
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
  std::string error = made ? "" : made.error().message();
  if (made) {
    const StoredFile file = made->backup.file();
    const Result<void> recorded = ports_.repo.record(
        {file, start}, account::AuditEntry::of(actor, start, "backup.create", file.name));
    if (!recorded)
      ports_.log.warn("a backup is not recorded", {{"cause", recorded.error().detail}});
    if (made->removal_failure) {
      error = "older backups cannot be removed: " + made->removal_failure->message();
      ports_.log.warn("older backups cannot be removed",
                      {{"cause", made->removal_failure->detail}});
    }
  }

  lock.lock();
  state_.is_running = false;
  state_.error = std::move(error);
  if (made) state_.last = {made->backup.file(), start};
  pause_ =
      made ? Duration() : std::min({std::max<Duration>(2 * pause_, 1min), interval_, Duration(1h)});
  paused_until_ = ports_.clock.tick() + pause_;
  return made;
}

}  // namespace tinyhop::backup
