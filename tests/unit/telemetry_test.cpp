#include <gmock/gmock.h>

#include "infra/http/observed_handler.hpp"
#include "infra/telemetry/prometheus.hpp"
#include "support/allocations.hpp"
#include "support/fakes.hpp"

namespace tinyhop::telemetry {
namespace {

constexpr std::string_view sound_parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

struct RedirectingHandler final : http::Handler {
  void handle(const http::Request& /*request*/, http::Exchange& exchange) override {
    const Span span("cache");
    exchange.redirect(302, "https://example.com/");
  }
  [[nodiscard]] http::Response refusal(int status, std::string_view /*detail*/) const override {
    return {status};
  }
};

struct SilentExchange final : http::Exchange {
  void redirect(int /*status*/, std::string_view /*location*/) override {}
  void send(const http::Response& /*response*/) override {}
  http::Deferred defer() override { throw std::logic_error("nothing is deferred here"); }
};

std::string scrape_of(const RequestMeter& meter) {
  Snapshot snapshot;
  meter.measure(snapshot);
  return scrape_text(snapshot);
}

TEST(TraceParent, ReadsWhatW3cAllowsAndNothingElse) {
  const auto parent = TraceParent::parse(sound_parent).value();
  EXPECT_EQ(parent.context.trace_id(), "4bf92f3577b34da6a3ce929d0e0e4736");
  EXPECT_EQ(parent.context.span, 0x00f067aa0ba902b7U);
  EXPECT_TRUE(parent.sampled);

  const auto changed = [](std::size_t at, std::string_view text) {
    return std::string(sound_parent).replace(at, text.size(), text);
  };
  EXPECT_FALSE(TraceParent::parse(changed(53, "02")).value().sampled);
  EXPECT_TRUE(TraceParent::parse(changed(0, "01") + "-more"));
  for (const std::string& header :
       {std::string(), changed(0, "ff"), changed(3, std::string(32, '0')), changed(4, "B"),
        changed(36, std::string(16, '0')), changed(2, "_"), changed(40, "g"), changed(53, "-1"),
        changed(55, "-more"), changed(0, "01") + "more"}) {
    EXPECT_FALSE(TraceParent::parse(header)) << header;
  }
}

TEST(Tracer, SamplesItsRatioOfIdsExactly) {
  Tracer tracer({.ratio = 0.25, .follows_parent = false}, 1);
  int sampled = 0;
  for (std::uint64_t top = 0; top < 256; ++top) {
    if (tracer.begin(TraceParent{{{1, top << 48}, 1}, true}).tracer != nullptr) ++sampled;
  }
  EXPECT_EQ(sampled, 64);
}

TEST(Span, AnExceptionFailsItAndRestoresItsParent) {
  Tracer tracer({.ratio = 1}, 10);
  const TraceContext request = tracer.begin({});
  const TraceScope scope(request);
  const auto work = [] {
    const Span span("work");
    throw std::runtime_error("failed");
  };
  EXPECT_THROW(work(), std::runtime_error);
  EXPECT_EQ(TraceScope::current().span, request.span);
  const FinishedSpan span = tracer.finished().take().at(0);
  EXPECT_TRUE(span.failed);
  EXPECT_EQ(span.parent, request.span);
}

TEST(ObservedHandler, AnUnsampledRedirectAllocatesNothing) {
  RedirectingHandler inner;
  RequestMeter meter;
  Tracer tracer({}, 10);
  http::ObservedHandler handler(inner, {meter, &tracer});
  SilentExchange exchange;
  const http::Request request{.method = http::Method::get, .path = "/code"};
  handler.handle(request, exchange);

  const std::size_t before = testing::allocations_on_this_thread();
  for (int turn = 0; turn < 99; ++turn) handler.handle(request, exchange);
  EXPECT_EQ(testing::allocations_on_this_thread(), before);
  EXPECT_THAT(scrape_of(meter), ::testing::HasSubstr("le=\"0.0005\"} 100\n"));
}

TEST(RequestMeter, ThreadsThatRaceForNewSeriesLoseNoCount) {
  RequestMeter meter;
  testing::in_parallel(8, [&](int /*thread*/) {
    for (int status = 0; status < 600; ++status) {
      meter.count_instant({"GET", "/a", status});
      meter.observe({"GET", "/a", status}, std::chrono::seconds(1));
    }
  });
  Snapshot snapshot;
  meter.measure(snapshot);
  const auto& points = snapshot.metrics.begin()->second;
  ASSERT_EQ(points.size(), 600U);
  for (const Snapshot::Point& point : points) {
    EXPECT_THAT(std::get<Distribution>(point.value).buckets,
                ::testing::ElementsAre(8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0));
  }
}

TEST(Prometheus, TranslatesNamesAndEscapesLabels) {
  Snapshot snapshot;
  snapshot.add({"a.time", Metric::Kind::counter, "s", "Help."}, 1.5, {{"b.c", "\"\\\n"}});
  EXPECT_EQ(scrape_text(snapshot), R"(# HELP a_time_seconds_total Help.
# TYPE a_time_seconds_total counter
a_time_seconds_total{b_c="\"\\\n"} 1.5
)");
}

}  // namespace
}  // namespace tinyhop::telemetry
