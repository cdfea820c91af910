#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "domain/account/audit.hpp"
#include "domain/backup/backup_maker.hpp"
#include "domain/base/log.hpp"

namespace tinyhop::backup {

struct LastBackup {
  StoredFile file;
  Instant made_at;
};

struct History {
  std::optional<LastBackup> last{};
  std::string error{};  // Of the latest attempt.
};

// What the database knows of its backups in one store. Calls may block.
class BackupRepo {
 public:
  virtual ~BackupRepo() = default;

  virtual Result<History> history() = 0;
  virtual Result<void> record(const History& history,
                              const std::optional<account::AuditEntry>& audit) = 0;

  // Whether it has neither an account nor a link.
  virtual Result<bool> is_database_blank() = 0;
};

// Makes a backup whenever the last is an interval old, or an admin asks. Safe from any thread,
// though only one may make backups.
class Schedule {
 public:
  struct Ports {
    BackupMaker& maker;
    BackupRepo& repo;
    const Clock& clock;
    Log& log;
  };

  struct State : History {
    bool is_running = false;
    bool is_overdue = false;  // A whole interval has passed with none made, since one was due.
  };

  Schedule(const Ports& ports, Duration interval) : ports_(ports), interval_(interval) {}

  // Learns what another process has done.
  Result<void> refresh();

  // Never blocks.
  [[nodiscard]] State state() const;

  // Has the next `make_if_due` make one, unless one is being made.
  Result<void> request(const account::Actor& actor);

  // A backup that fails shows in the state and the log, and is no failure of this call.
  Result<void> make_if_due(const std::stop_token& stop);

  Result<BackupMaker::Made> make(const account::Actor& actor, const std::stop_token& stop);

 private:
  [[nodiscard]] bool is_due() const;
  void record(const Result<BackupMaker::Made>& made, const account::Actor& actor, Instant start);

  Ports ports_;
  Duration interval_;
  Instant started_ = ports_.clock.now();

  std::mutex store_mutex_;    // Held from reading or writing the history to keeping it here.
  mutable std::mutex mutex_;  // Guards the rest.
  State state_;
  bool is_recorded_ = true;  // A full database takes no record, and what is here then stands.
  std::optional<account::Actor> asker_;
  Duration pause_{};  // After the latest of a run of failures.
  Tick paused_until_{};
};

}  // namespace tinyhop::backup
