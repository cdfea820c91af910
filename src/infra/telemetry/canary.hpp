#pragma once

#include <functional>
#include <string>

#include "domain/base/crypto.hpp"
#include "infra/outbound/http_client.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::telemetry {

// Uses a running service as a customer would, and checks every answer.
class Canary {
 public:
  struct Options {
    std::string url;      // The service's base URL.
    std::string key;      // Empty to shorten without an account.
    std::string target;   // What its links point to, but for a random ending. Never fetched.
    Duration patience{};  // For a click to be counted, and for a deletion to reach every instance.
  };

  // Told of each step that passes.
  using Progress = std::function<void(std::string_view step, Duration elapsed)>;

  Canary(Options options, Random& random) : options_(std::move(options)), random_(random) {}

  // Creates a link, follows it, reads its statistics and deletes it, even if a step between fails.
  // The error's field is the first step that failed. For one thread at a time.
  Result<void> run(const Progress& progress, const std::stop_token& stop = {});

  // Safe from any thread.
  void measure(Snapshot& snapshot) const;

 private:
  class Journey;

  static constexpr std::array<std::string_view, 4> steps{"create", "follow", "statistics",
                                                         "delete"};
  struct Step {
    Histogram duration;
    std::atomic<std::uint64_t> failures = 0;
  };

  Options options_;
  Random& random_;
  outbound::HttpClient client_;

  std::array<Step, steps.size()> results_;
  std::atomic<std::uint64_t> runs_ = 0;
  std::atomic<bool> passing_ = false;
};

}  // namespace tinyhop::telemetry
