#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "domain/base/changes.hpp"
#include "domain/base/log.hpp"
#include "domain/base/result.hpp"
#include "infra/db/connection.hpp"
#include "infra/db/driver.hpp"

namespace tinyhop::db {

class ChangeFeed;

// One write in progress.
struct Transaction {
  Connection& sql;

  // Told to every process's listeners if the write commits.
  std::vector<Change> changes{};

  // For rows that many writers update, in a write that has changes. They run when its commit holds
  // the change feed's lock, so they cannot deadlock.
  std::vector<std::function<void(Connection&)>> last_steps{};

  // A write fails once another version has migrated the database beyond this one's reach, unless
  // it sets this. Every later schema must then keep its statements right.
  bool suits_any_schema = false;
};

// What every repository sits on: pooled reads, and writes that share commits. Safe from any thread.
//
// The work given to `read` and `write` returns nothing, a value or a Result, and the call returns
// the matching Result. The work must not call back into the Database.
class Database {
 public:
  Database(std::unique_ptr<Driver> driver, ChangeListener& listener, const Clock& clock, Log& log);
  ~Database();

  [[nodiscard]] Driver& driver() const;

  // For what only an admin may write, and for an admin's credentials: the same database through
  // the admin role if one was given, and else this one.
  [[nodiscard]] Database& admin() { return admin_ != nullptr ? *admin_ : *this; }
  [[nodiscard]] Database& admin_if(bool needed) { return needed ? admin() : *this; }

  // For wiring only: not safe once other threads run.
  void set_admin(std::unique_ptr<Database> admin) { admin_ = std::move(admin); }

  // Runs `work(Connection&)`. Each statement sees all that was committed before it began.
  template <class Work>
  auto read(Work work) {
    return through<Connection>(work, [&](const auto& task) { return run_read(task); });
  }

  // Runs `work(Transaction&)` atomically, and returns once its commit is synced. If it returns an
  // Error, nothing of it is kept. It may run on another thread, and more than once if it loses to
  // another transaction, so it must have no effect beyond the transaction and its return value.
  template <class Work>
  auto write(Work work) {
    return through<Transaction>(work, [&](const auto& task) { return run_write(task); });
  }

  // Whether it can be reached and read, and has a schema that this version can run on.
  Result<void> check();

  // Never waits for the database.
  void measure(telemetry::Snapshot& snapshot) const;

  [[nodiscard]] ChangeFeed& feed() const;

 private:
  template <class Context>
  using Task = std::function<Result<void>(Context&)>;

  Result<void> run_read(const Task<Connection>& task);
  Result<void> run_write(const Task<Transaction>& task);

  template <class T>
  static Result<T> as_result(Result<T> result) {
    return result;
  }

  template <class T>
  static Result<T> as_result(T value) {
    return Result<T>(std::move(value));
  }

  // Carries the value of typed `work` past the untyped `run`.
  template <class Context>
  static auto through(auto& work, const auto& run) {
    const auto attempt = [&](Context& context) {
      if constexpr (std::is_void_v<decltype(work(context))>) {
        work(context);
        return Result<void>();
      } else {
        return as_result(work(context));
      }
    };
    using Outcome = std::invoke_result_t<decltype(attempt), Context&>;
    std::optional<Outcome> outcome;
    Result<void> done = run([&](Context& context) -> Result<void> {
      if (!outcome.emplace(attempt(context))) return outcome->error();
      return {};
    });
    return done ? std::move(outcome).value() : Outcome(std::move(done).error());
  }

  class Impl;
  std::unique_ptr<Impl> impl_;
  std::unique_ptr<Database> admin_;
};

}  // namespace tinyhop::db
