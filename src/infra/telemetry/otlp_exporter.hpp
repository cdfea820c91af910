#pragma once

#include <functional>
#include <optional>

#include "domain/base/log.hpp"
#include "infra/system/periodic.hpp"
#include "infra/telemetry/otlp_options.hpp"

namespace tinyhop::telemetry {

// Sends spans and metrics to a collector, from a thread for each. Spans that the collector does not
// take are counted and dropped; metrics are cumulative, so the next export makes up for a lost one.
class OtlpExporter {
 public:
  // `tracer` is null if, and only if, traces are not sent.
  OtlpExporter(OtlpOptions options, Tracer* tracer, std::function<Snapshot()> measure,
               Instant since, Log& log);

  // Sends what is left, giving each signal a second.
  ~OtlpExporter();

 private:
  Result<void> send_spans(const std::stop_token& stop);
  Result<void> send_metrics(const std::stop_token& stop);

  OtlpOptions options_;
  Tracer* tracer_;
  std::function<Snapshot()> measure_;
  Instant since_;
  Result<void> spans_outcome_;  // Of the last export: a turn with no spans proves no recovery.
  outbound::HttpClient spans_client_;
  outbound::HttpClient metrics_client_;
  std::optional<system::Periodic> spans_job_;
  std::optional<system::Periodic> metrics_job_;
};

}  // namespace tinyhop::telemetry
