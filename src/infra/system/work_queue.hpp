#pragma once

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace tinyhop::system {

// A bounded queue and the threads that empty it, started as they are needed. Safe from any thread.
// Destruction waits for the jobs in hand, and drops those still queued.
template <class Job>
class WorkQueue {
 public:
  struct Shape {
    const char* name;  // For the threads; at most 15 characters.
    std::size_t threads;
    std::size_t capacity;
    std::size_t batch = 1;  // The most jobs that a thread takes at once.

    // While so many threads work, jobs gather for the next that is done. Another steps in only if
    // they are slow, or for a whole batch.
    std::size_t busy_threads = threads;
  };

  // `work` must not throw.
  WorkQueue(Shape shape, std::function<void(std::span<Job>)> work)
      : shape_(shape), work_(std::move(work)) {}

  ~WorkQueue() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    arrived_.notify_all();
  }

  // Moves from `job` only if there is room.
  [[nodiscard]] bool try_push(Job& job) {
    {
      const std::scoped_lock lock(mutex_);
      if (jobs_.size() >= shape_.capacity) return false;
      jobs_.push_back(std::move(job));
      if (jobs_.size() > idle_ * shape_.batch && threads_.size() < shape_.threads) {
        threads_.emplace_back([this] { serve(); });
      }
      // The thread that was woken for the first job of a batch takes the rest too.
      if ((jobs_.size() - 1) % shape_.batch != 0) return true;
    }
    arrived_.notify_one();
    return true;
  }

  // How many jobs wait.
  [[nodiscard]] std::size_t size() {
    const std::scoped_lock lock(mutex_);
    return jobs_.size();
  }

 private:
  void serve() {
    pthread_setname_np(pthread_self(), shape_.name);
    // A woken worker then lets an event loop on its core finish its round, so work comes in
    // batches.
    const sched_param priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);
    for (std::vector<Job> batch; take(batch); batch.clear()) work_(batch);
  }

  bool take(std::vector<Job>& batch) {
    std::unique_lock lock(mutex_);
    ++idle_;
    await_turn(lock);
    --idle_;
    if (stopping_) return false;
    const auto end = jobs_.begin() + std::min(jobs_.size(), shape_.batch);
    std::move(jobs_.begin(), end, std::back_inserter(batch));
    jobs_.erase(jobs_.begin(), end);
    if (!jobs_.empty()) arrived_.notify_one();
    return true;
  }

  void await_turn(std::unique_lock<std::mutex>& lock) {
    constexpr std::chrono::milliseconds patience(10);
    while (true) {
      arrived_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
      if (stopping_) return;
      const auto now = std::chrono::steady_clock::now();
      const bool has_room = threads_.size() - idle_ < shape_.busy_threads;
      if (has_room || jobs_.size() >= shape_.batch || now >= last_turn_ + patience) {
        last_turn_ = now;
        return;
      }
      arrived_.wait_until(lock, last_turn_ + patience);
    }
  }

  Shape shape_;
  std::function<void(std::span<Job>)> work_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable arrived_;
  std::deque<Job> jobs_;
  std::size_t idle_ = 0;
  std::chrono::steady_clock::time_point last_turn_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

}  // namespace tinyhop::system
