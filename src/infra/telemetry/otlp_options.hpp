#pragma once

#include <map>
#include <string>

#include "domain/base/clock.hpp"
#include "domain/base/result.hpp"
#include "infra/outbound/http_client.hpp"
#include "infra/telemetry/span.hpp"

namespace tinyhop::telemetry {

// Who is speaking: `service.name` and the like.
using Resource = std::map<std::string, std::string>;

struct OtlpOptions {
  struct Signal {
    std::string url;  // Empty if the signal is not sent.
    outbound::Headers headers;
    Duration timeout{};
    Duration interval{};
  };

  // What applies where no variable says otherwise.
  struct Defaults {
    std::string endpoint;
    std::string headers;  // name=value,name=value
    double ratio = 0;
    Resource resource;
  };

  // Reads the standard OTEL_* variables. Fails on a value that it cannot honour, naming it.
  static Result<OtlpOptions> from_environment(const Defaults& defaults);

  Signal traces;
  Signal metrics;
  Sampler sampler;
  std::size_t max_queued_spans = 0;
  Resource resource;
};

}  // namespace tinyhop::telemetry
