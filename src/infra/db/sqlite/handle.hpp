#pragma once

#include <sqlite3.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "infra/db/sqlite/checkpoint_guard.hpp"
#include "infra/db/sqlite/index_guard.hpp"

namespace tinyhop::db::sqlite {

// The only way that a database is opened, so that every connection has the guards and a bounded
// wait for locks. For one thread at a time.
class Handle {
 public:
  // Is asked at each refusal of a lock whether to try again in a moment.
  using Patience = std::function<bool()>;

  // The file must exist.
  explicit Handle(const std::string& path,
                  IndexGuard::Loss index_loss = std::make_shared<std::atomic<bool>>());

  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  // If not, it serves only to ask SQLite why.
  [[nodiscard]] bool is_open() const { return index_guard_.has_value(); }

  [[nodiscard]] sqlite3* get() const { return handle_.get(); }
  [[nodiscard]] bool has_lost_its_index() const { return is_open() && index_guard_->is_lost(); }

  // Whether the file's own header, as it is on the disk now, says that it has a log.
  [[nodiscard]] bool header_expects_log() const;

  // Returns the status of `call`, in which `patience` decides how long to wait for locks.
  int with_patience(const Patience& patience, const std::function<int()>& call);

  // Closing then changes neither the file nor its log.
  void leave_untouched();

 private:
  static int on_busy(void* context, int tries);

  std::optional<CheckpointGuard> checkpoint_guard_;
  std::optional<IndexGuard> index_guard_;
  const Patience* patience_ = nullptr;
  std::chrono::steady_clock::time_point waiting_since_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

}  // namespace tinyhop::db::sqlite
