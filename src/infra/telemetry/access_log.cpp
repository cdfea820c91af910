#include "infra/telemetry/access_log.hpp"

#include "domain/visit/record/agent.hpp"

namespace tinyhop::telemetry {

void AccessLog::record(std::string_view path, std::string_view user_agent, const Outcome& outcome,
                       Nanoseconds elapsed, const TraceContext& trace) {
  constexpr std::size_t longest_path = 256;
  const visit::Agent agent = visit::classify_agent(user_agent);
  if (outcome.route != redirect_route) path = {};
  waiting_.push({outcome, std::string(path.substr(0, longest_path)),
                 agent.is_bot ? "bot" : agent.browser, elapsed, trace});
}

void AccessLog::write_out() {
  for (const Line& line : waiting_.take()) {
    const TraceScope scope(line.trace);
    log_.info("access", {{"method", line.outcome.method.empty() ? "OTHER" : line.outcome.method},
                         {"route", line.outcome.route},
                         {"path", line.path},
                         {"status", line.outcome.status},
                         {"microseconds", line.elapsed / std::chrono::microseconds(1)},
                         {"agent", line.agent}});
  }
}

}  // namespace tinyhop::telemetry
