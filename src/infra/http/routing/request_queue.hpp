#pragma once

#include <string>

#include "domain/base/result.hpp"
#include "infra/http/handler.hpp"
#include "infra/system/work_queue.hpp"
#include "infra/telemetry/snapshot.hpp"

namespace tinyhop::http {

// Where requests wait for a thread, each caller with a fair share: see system::FairQueue. A `Job`
// holds its request as `deferred`. Safe from any thread.
//
// A large request takes several places, so that the queue is bounded by bytes too. One whose client
// has gone by its turn is dropped.
template <class Job>
class RequestQueue {
 public:
  struct Ports {
    std::function<void(std::span<Job>)> work;
    std::function<Response(const Request&, const Error&)> refusal;
    Log& log;
  };

  static constexpr std::size_t usual_bytes = std::size_t{8} << 20U;

  RequestQueue(const system::QueueShape& shape, Ports ports, std::size_t bytes = usual_bytes)
      : name_(shape.name),
        bytes_per_place_(bytes / shape.places),
        full_{Fault::unavailable,
              "the " + std::string(name_) + " queue is full, at " + std::to_string(shape.places) +
                  " requests or " + std::to_string(bytes >> 20U) +
                  " MB, and no caller has more of it than you; try again shortly"},
        ports_(std::move(ports)),
        queue_(shape, ports_.log, std::bind_front(&RequestQueue::run, this)) {}

  // Never blocks. Whichever request then has no room gets its refusal from this call.
  void push(limit::Caller caller, Job job) {
    const std::size_t places = 1 + size_of(job.deferred.request()) / bytes_per_place_;
    for (Job& refused : queue_.push(caller, std::move(job), places)) {
      Response response = ports_.refusal(refused.deferred.request(), full_);
      std::move(refused.deferred).send(std::move(response));
    }
  }

  void stop() { queue_.stop(); }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] system::QueueUsage usage() { return queue_.usage(); }

 private:
  static std::size_t size_of(const Request& request) {
    std::size_t size = request.path.size() + request.query.size() + request.body.size();
    for (const auto& [name, value] : request.headers) size += name.size() + value.size();
    return size + request.headers.size_bytes();
  }

  void run(std::span<Job> jobs) const {
    const auto gone = std::ranges::remove_if(
        jobs, [](const Job& job) { return job.deferred.request().is_abandoned(); });
    if (gone.size() < jobs.size()) ports_.work(jobs.first(jobs.size() - gone.size()));
  }

  std::string_view name_;
  std::size_t bytes_per_place_;
  Error full_;
  Ports ports_;
  system::WorkQueue<Job> queue_;
};

inline constexpr telemetry::Metric queue_refusals{"tinyhop.queue.refused",
                                                  telemetry::Metric::Kind::counter, "{request}",
                                                  "Requests that a full queue refused."};

inline void measure_queue(telemetry::Snapshot& snapshot, std::string_view listener,
                          std::string_view name, const system::QueueUsage& usage) {
  using Kind = telemetry::Metric::Kind;
  constexpr telemetry::Metric depth{"tinyhop.queue.depth", Kind::level, "{request}",
                                    "Requests that wait for a worker."};
  constexpr telemetry::Metric denied{"tinyhop.queue.threads_denied", Kind::counter, "{thread}",
                                     "Workers that the system would not let start."};
  const telemetry::Attributes attributes{{"listener", listener}, {"queue", name}};
  snapshot.add(depth, usage.waiting, attributes);
  snapshot.add(queue_refusals, usage.refused, attributes);
  snapshot.add(denied, usage.threads_denied, attributes);
}

}  // namespace tinyhop::http
