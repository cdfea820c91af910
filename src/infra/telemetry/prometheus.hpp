#pragma once

#include <string>
#include <string_view>

#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::telemetry {

inline constexpr std::string_view scrape_type = "text/plain; version=0.0.4; charset=utf-8";

// The answer to a scrape, in Prometheus's text format. Names are translated by OpenTelemetry's
// rules, so a metric is called the same whether it was scraped or came through a collector.
std::string scrape_text(const Snapshot& snapshot);

}  // namespace tinyhop::telemetry
