#pragma once

#include <cstdint>
#include <functional>

namespace tinyhop::http {

// Asks a loop to give one of its connections a turn soon. Safe from any thread for as long as the
// connection lives.
struct Waker {
  void operator()() const { (*wake)(connection); }

  const std::function<void(std::uint64_t)>* wake;
  std::uint64_t connection;
};

}  // namespace tinyhop::http
