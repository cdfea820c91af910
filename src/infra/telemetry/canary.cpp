#include "infra/telemetry/canary.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <ranges>
#include <thread>

namespace tinyhop::telemetry {
namespace {

// The value of a field of a JSON reply; null if there is no such field.
boost::json::value field_of(const outbound::Reply& reply, std::string_view name) {
  std::error_code error;
  const boost::json::value body = boost::json::parse(reply.body, error);
  const auto* found = body.is_object() ? body.get_object().if_contains(name) : nullptr;
  return found == nullptr ? boost::json::value() : *found;
}

std::string text_field_of(const outbound::Reply& reply, std::string_view name) {
  const boost::json::value value = field_of(reply, name);
  return value.is_string() ? std::string(value.get_string()) : std::string();
}

}  // namespace

// The life of one link.
class Canary::Journey {
 public:
  Journey(Canary& canary, const std::stop_token& stop)
      : options_(canary.options_),
        client_(canary.client_),
        stop_(stop),
        target_(options_.target + canary.random_.base62(16)),
        credential_(options_.key) {}

  Result<void> create() {
    const std::string body = boost::json::serialize(boost::json::object{{"url", target_}});
    const outbound::Reply reply = TRY(call("POST", "/api/v1/links", 201, body));
    code_ = text_field_of(reply, "code");
    if (credential_.empty()) credential_ = text_field_of(reply, "manage_token");
    if (code_.empty() || !text_field_of(reply, "short_url").ends_with('/' + code_)) {
      return Error{Fault::internal, "the reply is not a link"};
    }
    return {};
  }

  Result<void> follow() {
    const outbound::Reply reply = TRY(visit(302));
    if (reply.header("Location") == target_) return {};
    return Error{Fault::internal, "the link does not lead to its target"};
  }

  Result<void> read_statistics() {
    return eventually([&]() -> Result<void> {
      const outbound::Reply reply = TRY(call("GET", "/api/v1/links/" + code_ + "/stats", 200));
      const boost::json::value clicks = field_of(reply, "clicks");
      if (clicks == 1) return {};
      return Error{Fault::internal, "1 click was counted as " + boost::json::serialize(clicks)};
    });
  }

  Result<void> remove() {
    TRY(call("DELETE", "/api/v1/links/" + code_, 204));
    return eventually([&]() -> Result<void> {
      TRY(visit(410));
      return {};
    });
  }

 private:
  Result<outbound::Reply> visit(int status) {
    // Shaped like a browser, or the click would count as a bot's.
    const std::string agent =
        "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
    return expect(status, {.url = options_.url + '/' + code_, .headers = {{"User-Agent", agent}}});
  }

  Result<outbound::Reply> call(std::string method, const std::string& path, int status,
                               std::string body = {}) {
    outbound::Request request{std::move(method), options_.url + path, {}, std::move(body)};
    if (!request.body.empty()) request.headers.emplace_back("Content-Type", "application/json");
    if (!credential_.empty()) {
      request.headers.emplace_back("Authorization", "Bearer " + credential_);
    }
    return expect(status, request);
  }

  // It outlasts a request to stop, so that no link is left behind.
  Result<outbound::Reply> expect(int status, const outbound::Request& request) {
    outbound::Reply reply = TRY(client_.send(request));
    if (reply.status == status) return reply;
    const std::string detail = text_field_of(reply, "detail");
    return Error{Fault::internal, "expected " + std::to_string(status) + " but got " +
                                      std::to_string(reply.status) +
                                      (detail.empty() ? "" : ": " + detail)};
  }

  Result<void> eventually(const std::function<Result<void>()>& check) {
    const Moment deadline = moment() + options_.patience;
    for (Duration pause(100);; pause = std::min(pause * 2, Duration(1000))) {
      Result<void> outcome = check();
      if (outcome || moment() >= deadline || stop_.stop_requested()) return outcome;
      std::this_thread::sleep_for(pause);
    }
  }

  const Options& options_;
  outbound::HttpClient& client_;
  const std::stop_token& stop_;
  std::string target_;
  std::string credential_;
  std::string code_;
};

Result<void> Canary::run(const Progress& progress, const std::stop_token& stop) {
  constexpr std::array actions{&Journey::create, &Journey::follow, &Journey::read_statistics,
                               &Journey::remove};
  Journey journey(*this, stop);
  Result<void> verdict;
  const auto take = [&](std::size_t step) {
    const Moment start = moment();
    Result<void> outcome = (journey.*actions.at(step))();
    const Nanoseconds elapsed = moment() - start;
    results_.at(step).duration.observe(elapsed);
    if (outcome) {
      progress(steps.at(step), std::chrono::ceil<Duration>(elapsed));
    } else {
      ++results_.at(step).failures;
      if (verdict) verdict = std::move(outcome).error().in(std::string(steps.at(step)));
    }
    return static_cast<bool>(verdict);
  };
  if (take(0)) {
    if (take(1)) take(2);
    take(3);
  }
  passing_ = static_cast<bool>(verdict);
  ++runs_;
  return verdict;
}

void Canary::measure(Snapshot& snapshot) const {
  using enum Metric::Kind;
  constexpr Metric runs{"tinyhop.canary.runs", counter, "{run}", "Runs that have ended."};
  constexpr Metric passing{"tinyhop.canary.passing", gauge, "", "Whether the last run passed."};
  constexpr Metric failures{"tinyhop.canary.failures", counter, "{step}", "Steps that failed."};
  constexpr Metric duration{"tinyhop.canary.step.duration", histogram, "s", "Time for a step."};
  const std::uint64_t ended = runs_;
  snapshot.add(runs, ended);
  if (ended > 0) snapshot.add(passing, passing_ ? 1 : 0);
  for (const auto& [step, result] : std::views::zip(steps, results_)) {
    snapshot.add(failures, result.failures.load(), {{"step", step}});
    snapshot.add(duration, result.duration.read(), {{"step", step}});
  }
}

}  // namespace tinyhop::telemetry
