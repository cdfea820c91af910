#pragma once

#include <memory>
#include <string>

#include "infra/db/connection.hpp"

namespace tinyhop::telemetry {
struct Snapshot;
}

namespace tinyhop::db {

// For an engine with a server.
struct ServerLimits {
  std::size_t pool_size = 16;
  Duration connect_timeout = std::chrono::seconds(2);
  Duration statement_timeout = std::chrono::seconds(10);
};

// For an engine whose writers share one lock.
struct LockLimits {
  Duration patience = std::chrono::seconds(10);
  Tick deadline = Tick::max();
};

// One database of one engine. Safe from any thread.
class Driver {
 public:
  // Maintenance is writing with no time limit.
  enum class Use { reading, writing, maintenance };

  virtual ~Driver() = default;

  [[nodiscard]] virtual Engine engine() const = 0;

  // Where the database is, without any password or host.
  [[nodiscard]] virtual std::string location() const = 0;

  // How many connections for that use are worth having.
  [[nodiscard]] virtual std::size_t capacity(Use use) const = 0;

  // False while the database is down, or slow enough to raise the doubt. Never blocks.
  [[nodiscard]] virtual bool is_responsive() const { return true; }

  // Also for the writes that are waiting already.
  virtual void limit_lock_waits(const LockLimits& /*limits*/) {}

  // Never blocks.
  virtual void measure(telemetry::Snapshot& /*snapshot*/) const {}

  // The connection must not outlive the driver. Throws a Failure.
  virtual std::unique_ptr<Connection> connect(Use use) = 0;
};

}  // namespace tinyhop::db
