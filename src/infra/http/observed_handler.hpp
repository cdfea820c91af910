#pragma once

#include "infra/http/handler.hpp"
#include "infra/telemetry/access_log.hpp"
#include "infra/telemetry/request_meter.hpp"
#include "infra/telemetry/span.hpp"

namespace tinyhop::http {

// Counts, traces and logs the requests of another handler.
//
// A request that is answered on the event loop without being given a route is a redirect from the
// cache. Unless it is traced or logged, it costs one counter: no clock, lock or allocation.
class ObservedHandler final : public Handler {
 public:
  struct Observers {
    telemetry::RequestMeter& meter;
    telemetry::Tracer* tracer = nullptr;
    telemetry::AccessLog* access_log = nullptr;
  };

  ObservedHandler(Handler& inner, const Observers& observers)
      : inner_(inner), observers_(observers) {}

  void handle(const Request& request, Exchange& exchange) override;
  [[nodiscard]] Response refusal(int status, std::string_view detail) const override;

 private:
  Handler& inner_;
  Observers observers_;
};

// The answer to Prometheus.
Response scrape_reply(const telemetry::Snapshot& snapshot);

}  // namespace tinyhop::http
