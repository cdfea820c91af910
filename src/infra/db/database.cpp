#include "infra/db/database.hpp"

#include <algorithm>
#include <atomic>

#include "infra/db/change_feed.hpp"
#include "infra/db/combiner.hpp"
#include "infra/db/operation_meter.hpp"
#include "infra/db/pool.hpp"
#include "infra/db/schema/schema_version.hpp"
#include "infra/telemetry/trace_context.hpp"

namespace tinyhop::db {

class Database::Impl {
 public:
  struct Write {
    void forget_effects() {
      changes.clear();
      last_steps.clear();
      depends_on_schema = false;
    }

    const Task<Transaction>& task;
    Result<void> outcome{};
    std::vector<Change> changes{};
    decltype(Transaction::last_steps) last_steps{};
    bool depends_on_schema = false;
    telemetry::TraceContext trace = telemetry::TraceScope::current();
  };

  Impl(Database& database, std::unique_ptr<Driver> owned_driver, ChangeListener& listener,
       const Clock& clock, Log& log)
      : driver(std::move(owned_driver)),
        readers(*driver, Driver::Use::reading),
        writers(*driver, Driver::Use::writing),
        feed(database, listener, clock),
        writes(driver->capacity(Driver::Use::writing), largest_group,
               [this](auto group) { commit(group); }),
        clock_(clock),
        log_(log) {}

  Error report(const Failure& failure) {
    if (failure.kind() == Failure::Kind::malformed) {
      return {Fault::invalid, "text must be UTF-8 with no NUL character"};
    }
    if (failure.kind() == Failure::Kind::forbidden) {
      log_.warn("the database role lacks a privilege", {{"cause", failure.what()}});
      return {
          Fault::forbidden,
          "the database role in use may not do this; it takes an instance or a command that has "
          "database.admin_url, and only `tinyhop key create` makes an admin's key"};
    }
    if (failure.kind() == Failure::Kind::refused) {
      log_.error("the database refused a statement", {{"cause", failure.what()}});
      return {Fault::internal, "the database refused a statement; the log has the cause"};
    }
    // An outage fails every request, and one line a second says as much as all of them.
    const Tick now = clock_.tick();
    if (now - last_warning_.load() >= std::chrono::seconds(1)) {
      last_warning_ = now;
      log_.warn("the database is unavailable", {{"cause", failure.what()}});
    }
    return {.fault = Fault::unavailable,
            .detail = std::string("the database is unavailable: ") + failure.what(),
            .retry_after = std::chrono::seconds(1)};
  }

  std::unique_ptr<Driver> driver;
  Pool readers;
  Pool writers;
  ChangeFeed feed;
  Combiner<Write> writes;
  OperationMeter read_meter{"read"};
  OperationMeter write_meter{"write"};

 private:
  static constexpr std::size_t largest_group = 64;
  static constexpr int max_commit_attempts = 5;

  void commit(std::span<Write* const> group, int attempt = 1) {
    try {
      writers.lend([&](Connection& sql) {
        sql.begin_write();
        sql.run(apply(sql, group) ? "COMMIT" : "ROLLBACK");
      });
    } catch (const Failure& failure) {
      if (failure.kind() == Failure::Kind::contended && attempt < max_commit_attempts) {
        // Apart, as a group takes its members' locks in no particular order.
        for (Write* write : group) commit({&write, 1}, attempt + 1);
        return;
      }
      if (failure.kind() == Failure::Kind::unavailable) feed.disown_past_rows();
      const Error error = report(failure);
      for (Write* write : group) write->outcome = error;
    }
  }

  // Returns whether there is anything to commit.
  bool apply(Connection& sql, std::span<Write* const> group) {
    std::vector<Change> changes;
    bool any_succeeded = false;
    for (Write* write : group) {
      if (group.size() == 1) {
        run(sql, *write);
      } else {
        run_in_savepoint(sql, *write);
      }
      any_succeeded |= static_cast<bool>(write->outcome);
      changes.append_range(write->changes);
    }
    if (std::ranges::any_of(group, &Write::depends_on_schema)) guard_schema(sql);
    if (!changes.empty()) feed.append(sql, changes);
    for (const Write* write : group) {
      for (const auto& step : write->last_steps) step(sql);
    }
    return any_succeeded;
  }

  static void run(Connection& sql, Write& write) {
    const telemetry::TraceScope trace(write.trace);
    Transaction transaction{sql};
    write.forget_effects();
    write.outcome = write.task(transaction);
    if (!write.outcome) return;
    write.changes = std::move(transaction.changes);
    write.last_steps = std::move(transaction.last_steps);
    write.depends_on_schema = !transaction.suits_any_schema;
  }

  // So that one write's failure is its own.
  void run_in_savepoint(Connection& sql, Write& write) {
    sql.queue("SAVEPOINT one_write");
    try {
      run(sql, write);
      sql.run(write.outcome ? "RELEASE one_write" : "ROLLBACK TO one_write");
    } catch (const Failure& failure) {
      using enum Failure::Kind;
      if (failure.kind() == unavailable || failure.kind() == contended) throw;
      write.outcome = report(failure);
      write.forget_effects();
      sql.run("ROLLBACK TO one_write");
    }
    if (!write.outcome) sql.queue("RELEASE one_write");
  }

  const Clock& clock_;
  Log& log_;
  std::atomic<Tick> last_warning_{};
};

Database::Database(std::unique_ptr<Driver> driver, ChangeListener& listener, const Clock& clock,
                   Log& log)
    : impl_(std::make_unique<Impl>(*this, std::move(driver), listener, clock, log)) {}

Database::~Database() = default;

Driver& Database::driver() const {
  return *impl_->driver;
}

ChangeFeed& Database::feed() const {
  return impl_->feed;
}

Result<void> Database::check() {
  const SchemaVersion schema = TRY(read(SchemaVersion::read));
  const Result<void> admitted = schema.admit(known_version());
  if (!admitted) return Error{Fault::unavailable, admitted.error().detail};
  return {};
}

void Database::measure(telemetry::Snapshot& snapshot) const {
  impl_->read_meter.measure(snapshot, driver().engine(), impl_->readers.usage());
  impl_->write_meter.measure(snapshot, driver().engine(), impl_->writers.usage());
  driver().measure(snapshot);
}

Result<void> Database::run_read(const Task<Connection>& task) {
  return impl_->read_meter.observe([&]() -> Result<void> {
    try {
      Result<void> outcome;
      impl_->readers.lend([&](Connection& sql) { outcome = task(sql); });
      return outcome;
    } catch (const Failure& failure) {
      return impl_->report(failure);
    }
  });
}

Result<void> Database::run_write(const Task<Transaction>& task) {
  return impl_->write_meter.observe([&] {
    Impl::Write write{task};
    impl_->writes.submit(write);
    // Also after a failed commit, which may have gone through all the same.
    if (!write.changes.empty()) impl_->feed.tell_this_process(write.changes);
    return std::move(write.outcome);
  });
}

}  // namespace tinyhop::db
