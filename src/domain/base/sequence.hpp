#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "domain/base/result.hpp"

namespace tinyhop {

// Named counters that start at 1. Calls may block, and are safe from any thread.
class CounterRepo {
 public:
  virtual ~CounterRepo() = default;

  // The first of `count` consecutive numbers that nobody else gets, crashes included.
  virtual Result<std::int64_t> claim(std::string_view name, std::int64_t count) = 0;
};

// Numbers that never repeat, across all instances. They are claimed in blocks, which grow with use
// so that a short-lived process leaves a small gap. Safe from any thread.
class Sequence {
 public:
  Sequence(CounterRepo& counters, std::string name) : counters_(counters), name_(std::move(name)) {}

  // Passes over `gap` numbers first.
  Result<std::int64_t> next(std::int64_t gap = 0);

 private:
  CounterRepo& counters_;
  std::string name_;

  std::mutex mutex_;  // Guards the rest.
  std::int64_t next_ = 0;
  std::int64_t end_ = 0;
  std::int64_t block_size_ = 1;
};

}  // namespace tinyhop
