#include "infra/http/observed_handler.hpp"

#include "infra/telemetry/prometheus.hpp"

namespace tinyhop::http {
namespace {

// From a header such as `RateLimit: "lookups";r=0;t=9`.
std::string_view limit_named_in(const Response& response) {
  for (const auto& [name, value] : response.headers) {
    if (name == "RateLimit") return std::string_view(value).substr(1, value.find('"', 1) - 1);
  }
  return "other";
}

// One request, from its arrival to its answer.
class Observation final : public DeferredObserver {
 public:
  Observation(const ObservedHandler::Observers& observers, const Request& request)
      : observers_(observers) {
    if (observers.tracer == nullptr && observers.access_log == nullptr) return;
    const auto parent = telemetry::TraceParent::parse(request.header("traceparent"));
    if (parent) trace = parent->context;
    parent_span_ = trace.span;
    if (observers.tracer != nullptr) trace = observers.tracer->begin(parent);
    if (trace.tracer != nullptr || observers.access_log != nullptr) start_clock();
  }

  void name_route(std::string_view pattern) {
    route_ = pattern;
    start_clock();
  }

  void start_clock() {
    if (start_ == telemetry::Moment()) start_ = telemetry::moment();
  }

  void on_answer(const Request& request, const Response& response) override {
    if (response.status == 429) observers_.meter.count_refusal(limit_named_in(response));
    conclude(request, response.status);
  }

  void conclude(const Request& request, int status) {
    const std::string_view method = request.method == Method::other ? "" : name_of(request.method);
    const telemetry::Outcome outcome{method, route_, status};
    if (start_ == telemetry::Moment()) return observers_.meter.count_instant(outcome);

    const telemetry::Moment end = telemetry::moment();
    observers_.meter.observe(outcome, end - start_);
    if (observers_.access_log != nullptr) {
      observers_.access_log->record(request.path, request.header("User-Agent"), outcome,
                                    end - start_, trace);
    }
    if (trace.tracer != nullptr) trace.tracer->finished().push(span_of(outcome, end));
  }

 private:
  [[nodiscard]] telemetry::FinishedSpan span_of(const telemetry::Outcome& outcome,
                                                telemetry::Moment end) const {
    std::string name(outcome.method.empty() ? "HTTP" : outcome.method);
    if (!route_.empty()) name.append(" ").append(route_);
    return {.context = trace,
            .parent = parent_span_,
            .name = std::move(name),
            .kind = telemetry::SpanKind::server,
            .start = start_,
            .end = end,
            .attributes = outcome.attributes(),
            .failed = outcome.status >= 500};
  }

  const ObservedHandler::Observers& observers_;
  std::string_view route_ = telemetry::redirect_route;
  std::uint64_t parent_span_ = 0;
  telemetry::Moment start_{};  // Zero while the clock has not been read.
};

class ObservedExchange final : public Exchange {
 public:
  ObservedExchange(Exchange& inner, const Request& request, Observation& observation)
      : inner_(inner), request_(request), observation_(observation) {}

  void name_route(std::string_view pattern) override { observation_.name_route(pattern); }

  void redirect(int status, std::string_view location) override {
    inner_.redirect(status, location);
    observation_.conclude(request_, status);
  }

  void send(const Response& response) override {
    inner_.send(response);
    observation_.on_answer(request_, response);
  }

  Deferred defer() override {
    observation_.start_clock();
    Deferred deferred = inner_.defer();
    deferred.show_to(std::make_unique<Observation>(observation_));
    return deferred;
  }

 private:
  Exchange& inner_;
  const Request& request_;
  Observation& observation_;
};

}  // namespace

void ObservedHandler::handle(const Request& request, Exchange& exchange) {
  Observation observation(observers_, request);
  ObservedExchange observed(exchange, request, observation);
  const telemetry::TraceScope scope(observation.trace);
  inner_.handle(request, observed);
}

Response ObservedHandler::refusal(int status, std::string_view detail) const {
  observers_.meter.count_instant({"", "", status});
  return inner_.refusal(status, detail);
}

Response scrape_reply(const telemetry::Snapshot& snapshot) {
  return {200,
          {{"Content-Type", std::string(telemetry::scrape_type)}},
          telemetry::scrape_text(snapshot)};
}

}  // namespace tinyhop::http
