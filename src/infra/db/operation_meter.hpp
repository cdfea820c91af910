#pragma once

#include <functional>

#include "domain/base/result.hpp"
#include "infra/db/pool.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::db {

// The metrics and spans of a Database's reads, or of its writes. Safe from any thread.
class OperationMeter {
 public:
  explicit OperationMeter(std::string_view literal) : name_(literal) {}

  // Times `operation`, with its wait for a connection or a commit.
  Result<void> observe(const std::function<Result<void>()>& operation);

  void measure(telemetry::Snapshot& snapshot, Engine engine, const Pool::Usage& pool) const;

 private:
  std::string_view name_;
  telemetry::Histogram served_;  // A taken code or a missing link is an answer too.
  telemetry::Histogram failed_;
};

}  // namespace tinyhop::db
