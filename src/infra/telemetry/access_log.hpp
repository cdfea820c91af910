#pragma once

#include "domain/base/log.hpp"
#include "infra/telemetry/request_meter.hpp"
#include "infra/telemetry/spool.hpp"
#include "infra/telemetry/trace_context.hpp"

namespace tinyhop::telemetry {

inline constexpr std::string_view redirect_route = "/{code}";

// A line for each request. It has no address, no query string and only the kind of agent. It has
// the path only for a short link, as any other may hold a secret. Safe from any thread.
class AccessLog {
 public:
  static constexpr std::size_t capacity = 65'536;

  explicit AccessLog(Log& log) : log_(log) {}

  // Never waits for the log.
  void record(std::string_view path, std::string_view user_agent, const Outcome& outcome,
              Nanoseconds elapsed, const TraceContext& trace);

  void write_out();

  [[nodiscard]] std::uint64_t dropped() const { return waiting_.dropped(); }

 private:
  struct Line {
    Outcome outcome;
    std::string path;
    std::string_view agent;
    Nanoseconds elapsed;
    TraceContext trace;
  };

  Log& log_;
  Spool<Line> waiting_{capacity};
};

}  // namespace tinyhop::telemetry
