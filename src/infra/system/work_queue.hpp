#pragma once

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <system_error>
#include <thread>
#include <vector>

#include "domain/base/log.hpp"
#include "infra/system/fair_queue.hpp"

namespace tinyhop::system {

struct QueueShape {
  const char* name;  // Also for the threads, so at most 15 characters.
  std::size_t threads;
  std::size_t places;
  std::size_t batch = 1;  // How many places' worth of jobs a thread takes at once.

  // While so many threads work, jobs gather for the next that is done. Another steps in only if
  // they are slow, or for a whole batch.
  std::size_t busy_threads = threads;
};

struct QueueUsage {
  std::size_t waiting = 0;
  std::uint64_t refused = 0;
  std::uint64_t threads_denied = 0;

  QueueUsage& operator+=(const QueueUsage& other) {
    waiting += other.waiting;
    refused += other.refused;
    threads_denied += other.threads_denied;
    return *this;
  }
};

// A FairQueue and the threads that empty it. Safe from any thread.
//
// The first thread starts at once, so that every job is served even if the system later grants no
// more. The others start as they are needed.
template <class Job>
class WorkQueue {
 public:
  // If `work` throws, that is logged and its jobs are dropped.
  WorkQueue(QueueShape shape, Log& log, std::function<void(std::span<Job>)> work)
      : shape_(shape), log_(log), work_(std::move(work)), jobs_(shape.places) {
    const std::scoped_lock lock(mutex_);
    threads_.emplace_back([this] { serve(); });
  }

  ~WorkQueue() { stop(); }

  // Returns the jobs that had to go, which may include this one.
  [[nodiscard]] std::vector<Job> push(limit::Caller caller, Job job, std::size_t places = 1) {
    std::unique_lock lock(mutex_);
    const bool had_turn = has_turn();
    std::vector<Job> refused = jobs_.push(caller, std::move(job), places);
    if (has_turn() && jobs_.size() > (threads_.size() - busy_) * shape_.batch) add_thread();
    // The thread that was woken for the first job of a batch takes the rest too.
    const bool wakes = has_turn() && (!had_turn || (jobs_.size() - 1) % shape_.batch == 0);
    refused_ += refused.size();
    const bool warns = !refused.empty() && Steady::now() >= next_warning_;
    if (warns) next_warning_ = Steady::now() + std::chrono::minutes(1);
    lock.unlock();
    if (wakes) arrived_.notify_one();
    if (warns)
      log_.warn("a queue is full, and refuses its largest caller", {{"queue", shape_.name}});
    return refused;
  }

  // Waits for the jobs in hand. No others run afterwards, and destruction drops them.
  void stop() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    arrived_.notify_all();
    for (std::thread& thread : threads_) {
      if (thread.joinable()) thread.join();
    }
  }

  [[nodiscard]] QueueUsage usage() {
    const std::scoped_lock lock(mutex_);
    return {jobs_.size(), refused_, threads_denied_};
  }

 private:
  using Steady = std::chrono::steady_clock;
  using Batch = typename FairQueue<Job>::Batch;

  void add_thread() {
    constexpr std::chrono::seconds pause(10);
    if (stopping_ || threads_.size() == shape_.threads) return;
    if (width_ < shape_.threads && Steady::now() < next_attempt_) return;
    try {
      threads_.emplace_back([this] { serve(); });
      width_ = shape_.threads;
    } catch (const std::system_error& error) {
      width_ = threads_.size();
      next_attempt_ = Steady::now() + pause;
      ++threads_denied_;
      log_.warn("the system grants no more threads, so a queue goes on with those it has",
                {{"queue", shape_.name}, {"threads", width_}, {"cause", error.what()}});
    }
  }

  void serve() {
    pthread_setname_np(pthread_self(), shape_.name);
    // A woken worker then lets an event loop on its core finish its round, so work comes in
    // batches.
    const sched_param priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);
    for (Batch batch; renew(batch); batch.jobs.clear()) {
      try {
        work_(batch.jobs);
      } catch (const std::exception& exception) {
        log_.error("a job failed", {{"queue", shape_.name}, {"cause", exception.what()}});
      }
    }
  }

  // Ends this thread's last batch, and waits for its next.
  bool renew(Batch& batch) {
    std::unique_lock lock(mutex_);
    if (!batch.callers.empty()) --busy_;
    jobs_.finish(batch);
    await_turn(lock);
    if (stopping_) return false;
    jobs_.take(batch, shape_.batch, width_ - busy_);
    ++busy_;
    if (has_turn()) arrived_.notify_one();
    return true;
  }

  void await_turn(std::unique_lock<std::mutex>& lock) {
    constexpr std::chrono::milliseconds patience(10);
    while (true) {
      arrived_.wait(lock, [&] { return stopping_ || has_turn(); });
      if (stopping_) return;
      const Steady::time_point now = Steady::now();
      const bool has_room = busy_ < shape_.busy_threads;
      if (has_room || jobs_.size() >= shape_.batch || now >= last_turn_ + patience) {
        last_turn_ = now;
        return;
      }
      arrived_.wait_until(lock, last_turn_ + patience);
    }
  }

  [[nodiscard]] bool has_turn() const { return jobs_.has_turn(width_ - busy_); }

  QueueShape shape_;
  Log& log_;
  std::function<void(std::span<Job>)> work_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable arrived_;
  FairQueue<Job> jobs_;
  std::vector<std::thread> threads_;    // Stays as it is once `stopping_` is set.
  std::size_t width_ = shape_.threads;  // The threads that there are or can be.
  std::size_t busy_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t threads_denied_ = 0;
  Steady::time_point last_turn_;
  Steady::time_point next_warning_;
  Steady::time_point next_attempt_;  // At a thread, after the system has denied one.
  bool stopping_ = false;
};

}  // namespace tinyhop::system
