#include <iostream>

#include "app/commands/command.hpp"
#include "app/wiring/links.hpp"
#include "infra/http/observed_handler.hpp"
#include "infra/http/routing/replies.hpp"
#include "infra/outbound/http_client.hpp"
#include "infra/system/periodic.hpp"
#include "infra/system/process.hpp"
#include "infra/telemetry/canary.hpp"

// The commands that check a running server from outside. Neither opens the database.
namespace tinyhop::app {
namespace {

Result<void> check_health(const Invocation& call) {
  http::Endpoint listener = call.settings.server.listen;
  if (listener.is_wildcard()) listener.host = "127.0.0.1";
  const std::string url =
      "http://" + listener.to_string() + (call.has("--alive") ? "/healthz" : "/readyz");
  const outbound::Request request{.url = url, .timeout = std::chrono::seconds(4), .direct = true};
  const outbound::Reply reply = TRY(outbound::HttpClient().send(request).in(url));
  if (reply.status != 200) {
    return Error{Fault::unavailable, "answered " + std::to_string(reply.status), url};
  }
  std::cout << "ok\n";
  return {};
}

class CanaryMetrics final : public http::Handler {
 public:
  explicit CanaryMetrics(const telemetry::Canary& canary) : canary_(canary) {}

  void handle(const http::Request& request, http::Exchange& exchange) override {
    if (request.path != "/metrics") return exchange.send(refusal(404, "only /metrics is here"));
    telemetry::Snapshot snapshot;
    canary_.measure(snapshot);
    exchange.send(http::scrape_reply(snapshot));
  }

  [[nodiscard]] http::Response refusal(int status, std::string_view detail) const override {
    return http::problem(status, detail);
  }

 private:
  const telemetry::Canary& canary_;
};

Result<void> keep_watch(telemetry::Canary& canary, const Settings::Canary& settings, Log& log) {
  const system::StopSignals stop_signals;
  CanaryMetrics metrics(canary);
  http::Server server({.max_connections = 64}, log);
  const auto listener = TRY(server.bind(settings.listen).in("canary.listen"));
  server.attach(listener, metrics);
  server.start();
  log.info("watching", {{"metrics", "http://" + listener.endpoint.to_string() + "/metrics"}});

  const auto run = [&](const std::stop_token& stop) -> Result<void> {
    const Result<void> outcome = canary.run([](auto /*step*/, auto /*elapsed*/) {}, stop);
    if (outcome || stop.stop_requested()) return {};
    return Error{outcome.error().fault, outcome.error().message()};
  };
  system::Periodic watch("canary", settings.interval, log, run);
  watch.wake();
  stop_signals.wait();
  return {};
}

Result<void> run_canary(const Invocation& call) {
  const Settings::Canary& settings = call.settings.canary;
  std::string url = settings.url;
  if (url.empty()) url = TRY(base_url_of(call.settings));
  crypto::SodiumRandom random;
  telemetry::Canary canary({url, settings.key, settings.target + "/tinyhop-canary/",
                            settings.patience + call.settings.visits.flush_interval},
                           random);
  if (call.has("--watch")) return keep_watch(canary, settings, call.log);
  return canary.run([](std::string_view step, Duration elapsed) {
    std::cout << step << ": ok in " << elapsed.count() << " ms\n" << std::flush;
  });
}

}  // namespace

Commands probes_commands() {
  return {{"canary",
           "Create, follow, count and delete a link on a running service; exit 1 if a step fails",
           {{"--watch", "Repeat at canary.interval until SIGTERM, with metrics at canary.listen"}},
           run_canary},
          {"healthcheck",
           "Exit 0 if the server at server.listen is up and can reach its database",
           {{"--alive", "Ask only whether it is up"}},
           check_health}};
}

}  // namespace tinyhop::app
